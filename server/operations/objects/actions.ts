import { withImages } from '#core/actions/images.ts';
import { restarted, restartTime } from '#core/actions/restart.ts';
import { rolledBack } from '#core/actions/revisions.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Action } from '#core/api/edit.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { readRevisions } from './revisions.ts';
import { replicasField } from './scaling.ts';

/** Reads what an action needs, and gives the function that performs it on a manifest. Writes nothing. */
export async function prepareAction(
  client: ClusterClient,
  ref: ObjectRef,
  action: Action,
): Promise<(manifest: JsonObject) => JsonObject> {
  if ('restart' in action) {
    const at = action.at ?? restartTime(new Date());
    return (manifest) => restarted(manifest, at);
  }
  if ('scale' in action) {
    const field = await replicasField(client, ref);
    return (manifest) => withValue(manifest, field, action.scale);
  }
  if ('rollback' in action) {
    const { revisions } = await readRevisions(client, ref);
    return (manifest) => rolledBack(manifest, revisions, action.rollback);
  }
  return (manifest) => withImages(manifest, action.images);
}
