import type { Delivery, DeliveryRequest } from '#core/api/commit.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { ObjectField } from '#core/api/pause-request.ts';
import { describeRef } from '#core/object/identity.ts';
import { pullRequestLink } from '#core/source/forge.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { BaseMoved, makeBranch, pushBranch } from '#server/git/branch.ts';
import { noteProposal } from '#server/operations/pause/note-proposal.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { obstacleTo, type Plan, planCommit } from './preview.ts';
import { ownPauseOf, type Subject } from './subject.ts';

/** How often the edit is proven again for a branch that moves between the proof and the push. */
const MOST_RETRIES = 2;

const ONLY_IN_MIRROR =
  "The branch is only in Kadastre's mirror. Push it, or name your clone to have it there.";

const fieldsOf = ({ changes }: Subject, chosen: boolean): ObjectField[] =>
  changes
    .filter((change) => change.chosen === chosen && (chosen || change.manual))
    .map(({ ref, path }) => ({ ref, path }));

/** The push stands whatever happens here, so a failure is a warning. `isWaiting` if each pause waits for the merge. */
async function noteInPauses(
  client: ClusterClient,
  subjects: Subject[],
  { untilLanded, removeRest }: DeliveryRequest,
  where: Pick<Delivery, 'branch' | 'url'>,
): Promise<{ warnings: string[]; isWaiting: boolean }> {
  const [warnings, missed]: [string[], string[]] = [[], []];
  // A pause that several objects share keeps one proposal for each branch, so each is told of all the fields.
  const standing = subjects.filter(({ target }) => !target.proposal);
  const fields = standing.flatMap((each) => fieldsOf(each, true));
  const discard = removeRest ? standing.flatMap((each) => fieldsOf(each, false)) : undefined;
  for (const { ref } of standing.map(({ target }) => target)) {
    try {
      const reconciled = await readReconciled(client, ref);
      const proposal = { ...where, fields, discard };
      if (!untilLanded) warnings.push(...(await noteProposal(client, reconciled, { untilLanded, proposal })));
      else if (ownPauseOf(reconciled))
        warnings.push(...(await pauseObject(client, ref, { untilLanded, proposal })).warnings);
      else missed.push(`${describeRef(ref)} is not paused by Kadastre, so it has no pause to end.`);
    } catch (error) {
      if (!isFailure(error)) throw error;
      const advice = untilLanded ? ', so resume it yourself' : '';
      missed.push(`The pause of ${describeRef(ref)} was not told of the branch${advice}. ${error.message}`);
    }
  }
  return {
    warnings: [...new Set([...missed, ...warnings])],
    isWaiting: standing.length > 0 && missed.length === 0,
  };
}

async function deliver(client: ClusterClient, plan: Plan, request: DeliveryRequest): Promise<Delivery> {
  const { preview, subjects, edit } = plan;
  const { approved, push = false, branch = preview.suggested.branch, message, untilLanded } = request;
  if (approved !== undefined && approved !== preview.fingerprint) {
    const cause = 'The object or its source has changed, and this is no longer the edit that was shown.';
    throw new Failure('stale', `${cause} Nothing was committed. Review it again.`, { commit: preview });
  }
  const obstacle = obstacleTo(preview, request);
  if (obstacle || !edit.checkout || edit.files.length === 0) {
    const cause = preview.values
      ? 'This release has no repository. Merge the values into your own.'
      : 'The source has all of this.';
    throw new Failure('invalid', `${obstacle ?? cause} Nothing was committed.`, { commit: preview });
  }

  const { named, repository, commit: start } = edit.checkout;
  const commit = await (push ? pushBranch : makeBranch)(repository, {
    name: branch,
    base: { commit: start, branch: preview.base?.branch },
    edits: new Map(edit.files.map(({ path, after }) => [path, after])),
    message: message ?? preview.suggested.message,
    reword: message !== undefined,
  });
  if (!push) {
    const hidden = (await repository.outlet()).isClone ? [] : [ONLY_IN_MIRROR];
    return { ...preview, warnings: [...preview.warnings, ...hidden], branch, commit, pushed: false };
  }

  const url = pullRequestLink(named.url, branch, preview.base?.branch);
  const noted = await noteInPauses(client, subjects, request, { branch, url });
  return {
    ...preview,
    warnings: [...preview.warnings, ...noted.warnings],
    branch,
    commit,
    pushed: true,
    url,
    untilLanded: untilLanded && noted.isWaiting,
  };
}

/** Commits what a fresh proof gives, if that is what was `approved`. Running it again makes no second commit. */
export async function deliverCommit(client: ClusterClient, request: DeliveryRequest): Promise<Delivery> {
  if (request.push && client.readOnly)
    throw new Failure('read-only', `${client.readOnly}, so nothing was pushed.`);
  let plan = await planCommit(client, request);
  for (let retries = MOST_RETRIES; ; retries--) {
    try {
      return await deliver(client, plan, request);
    } catch (error) {
      if (!(error instanceof BaseMoved) || retries === 0) throw error;
      const proven = plan.preview.base?.commit;
      plan = await planCommit(client, request);
      // A clone is not fetched, so it stays where it was.
      if (plan.preview.base?.commit === proven) throw error;
    }
  }
}
