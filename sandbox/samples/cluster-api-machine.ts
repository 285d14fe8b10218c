import { CORE_GROUP } from '#core/bootstrap/applies.ts';
import { CLUSTER_LABEL } from '#core/bootstrap/contract.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupOf, refOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { mergePatch } from '../writes.ts';

export const CORE_VERSION = `${CORE_GROUP}/v1beta2`;
export const SAMPLE_CONFIG = { apiVersion: `bootstrap.${CORE_GROUP}/v1`, kind: 'SeedConfig' };

const CORE = 'cluster-api-stand-in';
const PROVIDER = 'bootstrap-provider-stand-in';

/** What the controllers do, in order. */
const ACTS = ['create', 'own', 'write-secret', 'report', 'update-machine'] as const;

export interface SampleMachine {
  namespace: string;
  name: string;
  clusterName: string;
  /** The last thing that was done. */
  upTo: (typeof ACTS)[number];
  type?: typeof SAMPLE_CONFIG;
  /** In place of what the provider would report. */
  status?: JsonObject;
  secretKey?: string;
}

function controlledBy(owner: JsonObject): JsonObject[] {
  const { apiVersion, kind, name } = refOf(owner);
  return [{ apiVersion, kind, name, uid: uidOf(owner), controller: true }];
}

/** Makes a Machine and its config, and plays Cluster API's controllers up to a point. */
export async function stageMachine(client: ClusterClient, sample: SampleMachine): Promise<void> {
  const { namespace, name, clusterName, upTo, type = SAMPLE_CONFIG, secretKey = 'value' } = sample;
  const did = (act: SampleMachine['upTo']): boolean => ACTS.indexOf(act) <= ACTS.indexOf(upTo);
  const apply = async (object: JsonObject, manager: string): Promise<JsonObject> =>
    (await applyObject(client, object, { manager })).body;
  const report = (object: JsonObject, status: JsonObject, manager: string): Promise<JsonObject> =>
    mergePatch(client, object, { status }, { manager, subresource: 'status' });

  const metadata = { namespace, name, labels: { [CLUSTER_LABEL]: clusterName } };
  const bootstrap = {
    configRef: { apiGroup: groupOf(type.apiVersion), kind: type.kind, name },
    ...(did('update-machine') && { dataSecretName: name }),
  };
  const machine = await apply(
    { apiVersion: CORE_VERSION, kind: 'Machine', metadata, spec: { clusterName, bootstrap } },
    CORE,
  );
  const ownerReferences = did('own') ? controlledBy(machine) : [];
  const config = await apply({ ...type, metadata: { ...metadata, ownerReferences }, spec: {} }, CORE);
  if (did('write-secret')) {
    const data = { [secretKey]: btoa('#cloud-config\n# A sample, with no credentials.\n') };
    const owned = { ...metadata, ownerReferences: controlledBy(config) };
    await apply({ apiVersion: 'v1', kind: 'Secret', metadata: owned, data }, PROVIDER);
  }
  const done = { dataSecretName: name, initialization: { dataSecretCreated: true } };
  const status = sample.status ?? (did('report') && done);
  if (status) await report(config, status, PROVIDER);
  if (did('update-machine'))
    await report(machine, { initialization: { bootstrapDataSecretCreated: true } }, CORE);
}
