import assert from 'node:assert';
import type { BootstrapReport } from '#core/api/bootstrap.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { AGGREGATION_LABEL, needsGrant } from '#core/bootstrap/access.ts';
import { concernsBootstrap, isCore, isCrd, isMachine } from '#core/bootstrap/applies.ts';
import { groupDefinedBy, kindDefinedBy, typeOfField } from '#core/bootstrap/contract.ts';
import { known } from '#core/bootstrap/findings.ts';
import { checkCluster, checkFlow } from '#core/bootstrap/flow.ts';
import { clusterNameOf, namesConfig, poolOf } from '#core/bootstrap/machine.ts';
import { checkProvider, type Provider, templateCrdName } from '#core/bootstrap/provider.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { attempt, readCrd, readDefinition } from './reads.ts';
import {
  listMachines,
  type MachineAndConfig,
  type Scope,
  readMachineObjects,
  withConfig,
  withConfigs,
  withMachine,
} from './machine-objects.ts';

const CLUSTER_ROLE = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };

/** Given a template's CRD, this checks the same provider as for its config's CRD. */
async function configCrdFor(client: ClusterClient, given: JsonObject): Promise<JsonObject> {
  const kind = kindDefinedBy(given).replace(/(?<=.)Template$/, '');
  if (kind === kindDefinedBy(given)) return given;
  const { crd } = await readDefinition(client, { group: groupDefinedBy(given), kind });
  if (isFailure(crd)) throw crd;
  if (!crd)
    throw new Failure('invalid', `This CRD defines the template of ${kind}, which has no CRD itself.`);
  return crd;
}

async function readProvider(client: ClusterClient, given: JsonObject): Promise<Provider> {
  const crd = await configCrdFor(client, given);
  const [template, roles] = await Promise.all([
    readCrd(client, templateCrdName(crd)),
    needsGrant(groupDefinedBy(crd))
      ? attempt(listObjects(client, CLUSTER_ROLE, { labelSelector: `${AGGREGATION_LABEL}=true` }))
      : undefined,
  ]);
  return { crd, template, roles };
}

async function readConfig(scope: Scope, object: JsonObject): Promise<MachineAndConfig> {
  const ref = refOf(object);
  const pair = await withMachine(scope, object);
  const [crd, machine] = [known(pair.crd), known(pair.machine)];
  const isConfig =
    concernsBootstrap(ref, stringifyJson(object)) ||
    (machine && namesConfig(machine, ref)) ||
    (crd && typeOfField(crd, ['status', 'dataSecretName']) === 'string');
  if (isConfig) return pair;
  throw new Failure(
    'invalid',
    `${describeRef(ref)} is not a provider's CRD, a bootstrap config, a Machine, a MachinePool or a Cluster.`,
  );
}

export async function checkBootstrap(client: ClusterClient, ref: ObjectRef): Promise<BootstrapReport> {
  const object = await getObject(client, ref);
  if (isCrd(ref)) return checkProvider(await readProvider(client, object));
  const scope = { client, namespace: refOf(object).namespace };
  if (isCore(ref, 'Cluster')) {
    const { machines, hidden } = await listMachines(scope);
    const own = machines.filter((machine) => clusterNameOf(machine) === ref.name && !poolOf(machine));
    return checkCluster(await readMachineObjects(scope, await withConfigs(scope, own), object), hidden);
  }
  const pairs = isMachine(ref) ? await withConfig(scope, object) : [await readConfig(scope, object)];
  const [objects] = await readMachineObjects(scope, pairs);
  assert(objects);
  return checkFlow(objects);
}
