import { withImages } from '#core/actions/images.ts';
import { restartCautions, restarted, restartTime } from '#core/actions/restart.ts';
import { rollbackCautions, rolledBack } from '#core/actions/revisions.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Action } from '#core/api/edit.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { readRevisions } from './revisions.ts';
import { replicasField } from './scaling.ts';

export interface PreparedAction {
  perform: (manifest: JsonObject) => JsonObject;
  /** Says so if it is in vain. */
  cautions?: (live: JsonObject) => string[];
}

/** Reads what an action needs, so that it can be performed on any version of the object. Writes nothing. */
export async function prepareAction(
  client: ClusterClient,
  ref: ObjectRef,
  action: Action,
): Promise<PreparedAction> {
  if ('restart' in action) {
    const at = action.at ?? restartTime(new Date());
    return { perform: (manifest) => restarted(manifest, at), cautions: (live) => restartCautions(live, at) };
  }
  if ('scale' in action) {
    const field = await replicasField(client, ref);
    return { perform: (manifest) => withValue(manifest, field, action.scale) };
  }
  if ('rollback' in action) {
    const { revisions } = await readRevisions(client, ref);
    return {
      perform: (manifest) => rolledBack(manifest, revisions, action.rollback),
      cautions: () => rollbackCautions(revisions, action.rollback),
    };
  }
  return { perform: (manifest) => withImages(manifest, action.images) };
}
