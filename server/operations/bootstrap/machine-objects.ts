import pMap from 'p-map';
import { type Failure, isFailure } from '#core/api/failure.ts';
import { known, type Reading } from '#core/bootstrap/findings.ts';
import {
  clusterNameOf,
  configRefOf,
  machineOwning,
  namesConfig,
  poolOf,
  secretNameToSeek,
} from '#core/bootstrap/machine.ts';
import type { MachineObjects } from '#core/bootstrap/machine-objects.ts';
import { secretFacts } from '#core/bootstrap/secret-facts.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupOf, refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { attempt, readDefinition, readNamed, servedKind } from './reads.ts';

export type MachineAndConfig = Pick<MachineObjects, 'machine' | 'config' | 'crd'>;

/** Where the objects are. All that take part in a Machine's bootstrap share its namespace. */
export interface Scope {
  client: ClusterClient;
  namespace?: string;
}

async function readCore({ client, namespace }: Scope, kind: string, name: string): Promise<Reading> {
  return attempt(servedKind(client, kind).then((type) => getObject(client, { ...type, namespace, name })));
}

export async function listMachines({
  client,
  namespace,
}: Scope): Promise<{ machines: JsonObject[]; hidden?: Failure }> {
  const lists = await pMap(['Machine', 'MachinePool'], (kind) =>
    attempt(servedKind(client, kind).then((type) => listObjects(client, type, { namespace }))),
  );
  return {
    machines: lists.flatMap((list) => known(list) ?? []),
    hidden: lists.find((list) => isFailure(list)),
  };
}

/** Each kind of config is read once for all the Machines that use it. */
export async function withConfigs(
  { client, namespace }: Scope,
  machines: JsonObject[],
): Promise<MachineAndConfig[]> {
  const kindOf = (machine: JsonObject): string | undefined => {
    const named = configRefOf(machine);
    return named && `${named.group}/${named.kind}`;
  };
  const pairs = await pMap(
    new Set(machines.map(kindOf)),
    async (kind): Promise<MachineAndConfig[]> => {
      const users = machines.filter((machine) => kindOf(machine) === kind);
      const named = users.map(configRefOf);
      const { crd, type } = named[0] ? await readDefinition(client, named[0]) : {};
      // With no type, the config is missing or unreadable just as its CRD is.
      if (!type) return users.map((machine) => ({ machine, crd, config: crd }));
      const configs = await readNamed(client, type, {
        namespace,
        names: named.map((each) => each?.name),
        clusterName: clusterNameOf(users[0]),
        keep: (config) => config,
      });
      return users.map((machine, index) => ({ machine, crd, config: configs.get(named[index]?.name) }));
    },
    { concurrency: 4 },
  );
  return pairs.flat();
}

/** A Machine with its config. For a Machine of a MachinePool, it is the pool with its own. */
export async function withConfig(scope: Scope, given: JsonObject): Promise<MachineAndConfig[]> {
  const pool = poolOf(given);
  const machine = (pool && (await readCore(scope, pool.kind, pool.name))) ?? given;
  return isFailure(machine) ? [{ machine, config: machine, crd: machine }] : withConfigs(scope, [machine]);
}

/** The Machine that owns a config, or else the one that names it. */
export async function withMachine(scope: Scope, given: JsonObject): Promise<MachineAndConfig> {
  const ref = refOf(given);
  const { crd, type = ref } = await readDefinition(scope.client, {
    group: groupOf(ref.apiVersion),
    kind: ref.kind,
  });
  const config =
    type.apiVersion === ref.apiVersion ? given : await attempt(getObject(scope.client, { ...ref, ...type }));
  const owner = machineOwning(given);
  if (owner) return { crd, config, machine: await readCore(scope, owner.kind, owner.name) };
  const { machines, hidden } = await listMachines(scope);
  return { crd, config, machine: machines.find((machine) => namesConfig(machine, ref)) ?? hidden };
}

/** Adds the Secrets and the Cluster to Machines of one Cluster. */
export async function readMachineObjects(
  scope: Scope,
  pairs: MachineAndConfig[],
  given?: JsonObject,
): Promise<MachineObjects[]> {
  const clusterName = clusterNameOf(known(pairs[0]?.machine), known(pairs[0]?.config));
  const names = pairs.map(({ machine, config }) => secretNameToSeek(known(machine), known(config)));
  const [cluster, secrets] = await Promise.all([
    given ?? (clusterName ? readCore(scope, 'Cluster', clusterName) : undefined),
    readNamed(
      scope.client,
      { apiVersion: 'v1', kind: 'Secret' },
      { namespace: scope.namespace, names, clusterName, keep: secretFacts },
    ),
  ]);
  return pairs.map((pair, index) => ({ ...pair, cluster, secret: secrets.get(names[index]) }));
}
