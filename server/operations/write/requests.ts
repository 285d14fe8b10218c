import { isFailure } from '#core/api/failure.ts';
import { type JsonObject, listAt, withValue } from '#core/json/value.ts';
import { PROBE_MANAGER } from '#core/fields/manager-names.ts';
import { refOf, resourceVersionOf } from '#core/object/identity.ts';
import { withServerState } from '#core/object/manifest.ts';
import type { ClusterClient, ClusterReply } from '#server/cluster/client.ts';
import { applyObject, patchObject } from '#server/cluster/resources/objects.ts';
import { explainFailedWrite, explainRefusal } from './refusal.ts';
import { Race } from './races.ts';

async function explained(
  request: Promise<ClusterReply>,
  target: JsonObject,
  live: JsonObject,
  dryRun = false,
): Promise<ClusterReply> {
  try {
    return await request;
  } catch (error) {
    if (isFailure(error, 'conflict')) throw new Race();
    throw (dryRun ? explainRefusal : explainFailedWrite)(error, target, live);
  }
}

/** One operation on the root, since only then is a race answered with 409. */
function replace(
  client: ClusterClient,
  live: JsonObject,
  value: JsonObject,
  options: { manager: string; dryRun?: boolean },
): Promise<ClusterReply> {
  const operations = [{ op: 'replace', path: '', value: withServerState(value, live) }];
  const sending = patchObject(client, refOf(live), operations, { ...options, strict: true });
  return explained(sending, value, live, options.dryRun);
}

export function writeByPatch(
  client: ClusterClient,
  live: JsonObject,
  target: JsonObject,
  manager: string,
): Promise<ClusterReply> {
  return replace(client, live, target, { manager });
}

/** The true outcome of making `live` into `target`. The scratch manager's entry names the fields that are set. */
export function dryRunPatch(
  client: ClusterClient,
  live: JsonObject,
  target: JsonObject,
): Promise<ClusterReply> {
  // The server tracks no update to an object that has no entries.
  const seed = {
    manager: PROBE_MANAGER,
    operation: 'Apply',
    apiVersion: refOf(live).apiVersion,
    fieldsType: 'FieldsV1',
    fieldsV1: { 'f:metadata': { 'f:name': {} } },
  };
  const isTracked = listAt(live, 'metadata', 'managedFields').length > 0;
  const value = isTracked ? target : withValue(target, ['metadata', 'managedFields'], [seed]);
  return replace(client, live, value, { manager: PROBE_MANAGER, dryRun: true });
}

export function writeByApply(
  client: ClusterClient,
  live: JsonObject,
  configuration: JsonObject,
  manager: string,
): Promise<ClusterReply> {
  const guarded = withValue(configuration, ['metadata', 'resourceVersion'], resourceVersionOf(live));
  return explained(applyObject(client, guarded, { manager, force: true }), configuration, live);
}
