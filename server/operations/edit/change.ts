import type { ObjectRef } from '#core/api/common.ts';
import type { ChangeRequest, EditResult } from '#core/api/edit.ts';
import { ignoredEdits, targetOf } from '#core/edit/draft-target.ts';
import { mergePartial } from '#core/edit/partial.ts';
import { binaryWarnings } from '#core/edit/secret-changes.ts';
import type { JsonObject } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { type Proposal, submit } from './submit.ts';

/** As if the user had opened the object just now and typed `partial` into it, so the editor's checks all hold. */
function merging(partial: JsonObject): Proposal {
  return {
    target(live, shape) {
      const base = maskSecret(manifestOf(live));
      return targetOf({ base, draft: mergePartial(base, partial, shape) }, live, shape);
    },
    cautions: (live) => [...ignoredEdits({ base: {}, draft: partial }), ...binaryWarnings(live, {}, partial)],
  };
}

export function changeObject(
  client: ClusterClient,
  ref: ObjectRef,
  { change, ...options }: ChangeRequest,
): Promise<EditResult> {
  return submit(client, ref, merging(change.merge), options);
}
