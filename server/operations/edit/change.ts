import type { ObjectRef } from '#core/api/common.ts';
import type { ChangeRequest, EditResult, ObjectChange } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import { diffManifests } from '#core/edit/diff.ts';
import { ignoredEdits, targetOf } from '#core/edit/draft-target.ts';
import { mergePartial } from '#core/edit/partial.ts';
import { binaryWarnings } from '#core/edit/secret-changes.ts';
import { pathId } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { digestOf } from '#server/operations/digest.ts';
import { prepareAction } from '#server/operations/objects/actions.ts';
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

async function proposalOf(client: ClusterClient, ref: ObjectRef, change: ObjectChange): Promise<Proposal> {
  if ('merge' in change) return merging(change.merge);
  const { perform, cautions = () => [] } = await prepareAction(client, ref, change);
  return { target: (live) => perform(manifestOf(live)), cautions };
}

/**
 * Previews or writes a change. What it does depends on the object, so a yes can name the preview that it is for:
 * a scale from 2 to 5 is not made once someone else has scaled to 10.
 */
export async function changeObject(
  client: ClusterClient,
  ref: ObjectRef,
  { change, reviewed, ...options }: ChangeRequest,
): Promise<EditResult> {
  const proposal = await proposalOf(client, ref, change);
  let digest: string | undefined;
  const target: Proposal['target'] = (live, shape) => {
    const wanted = proposal.target(live, shape);
    // A digest of a Secret's value would let it be guessed.
    const differences = diffManifests(maskSecret(live), maskSecret(wanted, live), shape);
    // A restart is the same whatever time it is marked with.
    digest = digestOf(
      differences.map(({ path, before = null, after = null }) => [
        pathId(path),
        before,
        'restart' in change ? null : after,
      ]),
    );
    if (reviewed !== undefined && reviewed !== digest && differences.length > 0) {
      const message = `${describeRef(ref)} has changed since the review, so this would now do something else. Review it again.`;
      throw new Failure('stale', message);
    }
    return wanted;
  };
  const result = await submit(client, ref, { ...proposal, target }, options);
  return options.dryRun ? { ...result, digest } : result;
}
