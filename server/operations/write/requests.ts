import { isFailure } from '#core/api/failure.ts';
import { type JsonObject, listAt, withValue } from '#core/json/value.ts';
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

/**
 * The true outcome of making `live` into `target`, in which the manager's entries name the fields that are set.
 * It is the manager of the write itself, so that admission judges both alike.
 */
export function dryRunPatch(
  client: ClusterClient,
  live: JsonObject,
  target: JsonObject,
  manager: string,
): Promise<ClusterReply> {
  // The server tracks no update to an object that has no entries.
  const seed = {
    manager,
    operation: 'Apply',
    apiVersion: refOf(live).apiVersion,
    fieldsType: 'FieldsV1',
    fieldsV1: { 'f:metadata': { 'f:name': {} } },
  };
  const isTracked = listAt(live, 'metadata', 'managedFields').length > 0;
  const value = isTracked ? target : withValue(target, ['metadata', 'managedFields'], [seed]);
  return replace(client, live, value, { manager, dryRun: true });
}

function apply(
  client: ClusterClient,
  live: JsonObject,
  configuration: JsonObject,
  options: { manager: string; dryRun?: boolean },
): Promise<ClusterReply> {
  const guarded = withValue(configuration, ['metadata', 'resourceVersion'], resourceVersionOf(live));
  const sending = applyObject(client, guarded, { ...options, force: true });
  return explained(sending, configuration, live, options.dryRun);
}

export function writeByApply(
  client: ClusterClient,
  live: JsonObject,
  configuration: JsonObject,
  manager: string,
): Promise<ClusterReply> {
  return apply(client, live, configuration, { manager });
}

export function dryRunApply(
  client: ClusterClient,
  live: JsonObject,
  configuration: JsonObject,
  manager: string,
): Promise<ClusterReply> {
  return apply(client, live, configuration, { manager, dryRun: true });
}
