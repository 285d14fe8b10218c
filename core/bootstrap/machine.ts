import type { ObjectRef } from '#core/api/common.ts';
import { dig, type JsonObject, objectAt, stringAt } from '#core/json/value.ts';
import { groupOf, labelOf, refOf } from '#core/object/identity.ts';
import { ownerReferencesOf } from '#core/object/owner-references.ts';
import { isMachine } from './applies.ts';
import { CLUSTER_LABEL } from './contract.ts';

// "Machine" stands for a MachinePool too, which keeps the same fields in its template.

export const bootstrapPath = (machine: JsonObject): string[] =>
  machine.kind === 'MachinePool' ? ['spec', 'template', 'spec', 'bootstrap'] : ['spec', 'bootstrap'];

export const machineFlag = (machine: JsonObject): string[] =>
  /\/v1(alpha\d|beta1)$/.test(refOf(machine).apiVersion)
    ? ['status', 'bootstrapReady']
    : ['status', 'initialization', 'bootstrapDataSecretCreated'];

export const secretNameOnMachine = (machine: JsonObject): string | undefined =>
  stringAt(machine, ...bootstrapPath(machine), 'dataSecretName') || undefined;

export const secretNameOnConfig = (config: JsonObject | undefined): string | undefined =>
  stringAt(config, 'status', 'dataSecretName') || undefined;

/** A config as a Machine names it: in its own namespace, and at no particular version. */
export interface ConfigRef {
  group: string;
  kind: string;
  name: string;
}

export function configRefOf(machine: JsonObject): ConfigRef | undefined {
  const ref = objectAt(machine, ...bootstrapPath(machine), 'configRef');
  const name = stringAt(ref, 'name');
  const group = stringAt(ref, 'apiGroup') ?? groupOf(stringAt(ref, 'apiVersion') ?? '');
  return name ? { group, kind: stringAt(ref, 'kind') ?? '', name } : undefined;
}

export function namesConfig(machine: JsonObject, { apiVersion, kind, name }: ObjectRef): boolean {
  const named = configRefOf(machine);
  return named?.group === groupOf(apiVersion) && named.kind === kind && named.name === name;
}

export function machineOwning(object: JsonObject): ObjectRef | undefined {
  return ownerReferencesOf(object)
    .map(({ apiVersion, kind, namespace, name }) => ({ apiVersion, kind, namespace, name }))
    .find(isMachine);
}

export const clusterNameOf = (machine?: JsonObject, config?: JsonObject): string | undefined =>
  stringAt(machine, 'spec', 'clusterName') ?? (config && labelOf(config, CLUSTER_LABEL));

/** The core controller never sets the flag on a Machine that brings its own Secret. On such a MachinePool it does. */
export function isBootstrapped(machine: JsonObject): boolean {
  const needsFlag = machine.kind === 'MachinePool' || configRefOf(machine) !== undefined;
  return (
    Boolean(secretNameOnMachine(machine)) && (!needsFlag || dig(machine, ...machineFlag(machine)) === true)
  );
}

/** A MachinePool's Machines name neither a config nor a Secret: the pool's serve them all. */
export function poolOf(machine: JsonObject): ObjectRef | undefined {
  const owner = machineOwning(machine);
  return owner?.kind === 'MachinePool' && !configRefOf(machine) && !secretNameOnMachine(machine)
    ? owner
    : undefined;
}

/** Until the Secret's name is published, try the config's name, which providers use by convention. */
export function secretNameToSeek(machine?: JsonObject, config?: JsonObject): string | undefined {
  return (
    secretNameOnConfig(config) ?? (machine && secretNameOnMachine(machine)) ?? (config && refOf(config).name)
  );
}
