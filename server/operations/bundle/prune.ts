import { Failure, isFailure } from '#core/api/failure.ts';
import { idOf } from '#core/bundle/members.ts';
import { mayDelete, outOfDate } from '#core/bundle/plan.ts';
import { holdsOutsiders, inPruneOrder, isContainer } from '#core/bundle/prune.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { mustKeep, mustKeepAny, type Removal } from '#core/lifecycle/apply-only.ts';
import { cascade } from '#core/lifecycle/cascade.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { takeCensus } from '#server/operations/objects/census.ts';
import { deleteExactly, reachOf } from '#server/operations/objects/delete.ts';
import { findObject, type Run, unlessForbidden } from './run.ts';
import type { RunTracker } from './tracker.ts';

interface Pruning extends Pick<Run, 'client' | 'signal' | 'options'> {
  removal: Removal;
  /** The uids of other objects that may be deleted along with their Namespace. */
  expendable?: string[];
  /** Called once all is decided, before the first deletion. */
  onStart?: () => Promise<void>;
}

interface Verdict {
  /** Why an object must stay, by uid. */
  reasons: Map<string, string>;
  /** The uids of all that the other deletions take with them. */
  doomed: string[];
}

async function judge({ client, removal, expendable = [] }: Pruning, objects: JsonObject[]): Promise<Verdict> {
  const censuses = new Map<string | undefined, Awaited<ReturnType<typeof takeCensus>>>();
  const going = new Set([...objects.map(uidOf), ...expendable]);
  const reasons = new Map<string, string>();
  const doomed: string[][] = [];
  // Namespaces and CRDs come last, since one must be kept if anything in it is kept.
  for (const object of objects.toSorted((a, b) => Number(isContainer(a)) - Number(isContainer(b)))) {
    const reach = reachOf(object);
    const { census, unread } = censuses.get(reach) ?? (await takeCensus(client, reach));
    censuses.set(reach, { census, unread });
    const casualties = cascade(object, census);
    const hidden = unread.filter(
      ({ what }) => object.kind === 'Namespace' || what === stringAt(object, 'spec', 'names', 'kind'),
    );
    const unseen =
      hidden.length > 0
        ? `What it holds could not all be read: ${hidden.map(({ what }) => what).join(', ')}.`
        : undefined;
    const reason =
      mustKeepAny(
        object,
        casualties.map((each) => each.object),
        removal,
      ) ?? (isContainer(object) ? (holdsOutsiders(casualties, going) ?? unseen) : undefined);
    if (reason) {
      reasons.set(uidOf(object), reason);
      going.delete(uidOf(object));
    } else doomed.push(casualties.map((each) => uidOf(each.object)));
  }
  return { reasons, doomed: doomed.flat() };
}

/**
 * Gives a reason to keep an object that has arisen since the verdict: a mark of its own, or what a Namespace or CRD has come to hold.
 * Those come last and a census is dear, so they share one.
 */
function secondLook(
  run: Pruning,
  going: JsonObject[],
  { doomed }: Verdict,
): (object: JsonObject) => Promise<string | undefined> {
  let later: Verdict | undefined;
  return async (object) => {
    const current = await findObject(run.client, refOf(object)).catch(unlessForbidden);
    const mark = current && mustKeep(current, run.removal);
    if (mark || !isContainer(object)) return mark;
    later ??= await judge({ ...run, expendable: doomed }, going.filter(isContainer));
    return later.reasons.get(uidOf(object));
  };
}

function assertPlanned({ options }: Pruning, going: JsonObject[]): void {
  const unplanned = going.filter((object) => !mayDelete(options, object)).map(refOf);
  if (unplanned.length === 0) return;
  const what = listOf(unplanned.map(describeRef), 1);
  throw new Failure(
    'stale',
    outOfDate(`${what} would be deleted, which it did not show. Nothing was pruned.`),
  );
}

/**
 * Deletes objects in the reverse of the order of applying, and stops at a failure. Returns those that are left.
 * If the run has a plan and would go beyond it, this throws and deletes nothing.
 */
export async function prune(run: Pruning, tracker: RunTracker, objects: JsonObject[]): Promise<JsonObject[]> {
  const ordered = inPruneOrder(objects);
  tracker.add(
    ordered.map((object) => ({
      ...refOf(object),
      id: idOf(refOf(object)),
      uid: uidOf(object),
      stage: 'Prune',
      state: 'pending',
    })),
  );
  const verdict = await judge(run, ordered);
  const going = ordered.filter((object) => !verdict.reasons.has(uidOf(object)));
  assertPlanned(run, going);
  const lateReason = run.options.dryRun ? undefined : secondLook(run, going, verdict);
  if (!run.options.dryRun && !run.signal.aborted) await run.onStart?.();

  for (const object of ordered) {
    if (run.signal.aborted || (tracker.hasFailure && !run.options.dryRun)) break;
    const id = idOf(refOf(object));
    try {
      const message = verdict.reasons.get(uidOf(object)) ?? (await lateReason?.(object));
      if (!message && !run.options.dryRun) await deleteExactly(run.client, object);
      tracker.settle(id, { result: message ? 'kept' : 'pruned', message });
    } catch (error) {
      if (!isFailure(error)) throw error;
      tracker.settle(
        id,
        error.code === 'not-found'
          ? { result: 'pruned' }
          : { result: error instanceof Unconfirmed ? 'unconfirmed' : 'failed', message: error.message },
      );
    }
  }
  return ordered.filter((object) => tracker.resultOf(idOf(refOf(object))) !== 'pruned');
}
