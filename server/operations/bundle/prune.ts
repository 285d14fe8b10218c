import { isFailure } from '#core/api/failure.ts';
import { holdsOutsiders, inPruneOrder, isContainer } from '#core/bundle/prune.ts';
import { idOf } from '#core/bundle/members.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { mustKeepAny } from '#core/lifecycle/apply-only.ts';
import { cascade } from '#core/lifecycle/cascade.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { takeCensus } from '#server/operations/objects/census.ts';
import { deleteExactly, reachOf } from '#server/operations/objects/delete.ts';
import type { RunTracker } from './tracker.ts';
import type { Run } from './run.ts';

type Pruning = Pick<Run, 'client' | 'signal' | 'options'>;

/** Why each of these objects must stay, by uid. It is all decided before anything is deleted. */
async function reasonsToKeep(
  { client }: Pruning,
  objects: JsonObject[],
  expendable: string[],
): Promise<Map<string, string>> {
  const censuses = new Map<string | undefined, Awaited<ReturnType<typeof takeCensus>>>();
  const going = new Set([...objects.map(uidOf), ...expendable]);
  const reasons = new Map<string, string>();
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
      ) ?? (isContainer(object) ? (holdsOutsiders(casualties, going) ?? unseen) : undefined);
    if (!reason) continue;
    reasons.set(uidOf(object), reason);
    going.delete(uidOf(object));
  }
  return reasons;
}

/**
 * Deletes objects in the reverse of the order of applying, and stops at a failure. Returns those that are left.
 * `expendable` has the uids of other objects that may be deleted along with their Namespace.
 */
export async function prune(
  run: Pruning,
  tracker: RunTracker,
  objects: JsonObject[],
  expendable: string[] = [],
): Promise<JsonObject[]> {
  const ordered = inPruneOrder(objects);
  tracker.add(ordered.map(refOf).map((ref) => ({ ...ref, id: idOf(ref), stage: 'Prune', state: 'pending' })));
  const reasons = await reasonsToKeep(run, ordered, expendable);

  for (const object of ordered) {
    if (run.signal.aborted || (tracker.hasFailure && !run.options.dryRun)) break;
    const id = idOf(refOf(object));
    const message = reasons.get(uidOf(object));
    try {
      if (!message && !run.options.dryRun) await deleteExactly(run.client, object);
      tracker.settle(id, { result: message ? 'kept' : 'pruned', message });
    } catch (error) {
      if (!isFailure(error)) throw error;
      tracker.settle(
        id,
        error.code === 'not-found' ? { result: 'pruned' } : { result: 'failed', message: error.message },
      );
    }
  }
  return ordered.filter((object) => tracker.resultOf(idOf(refOf(object))) !== 'pruned');
}
