import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { changeId } from '#core/edit/describe.ts';
import { shortPath } from '#core/fields/path.ts';
import { listOf } from '#core/words.ts';
import { inWorker } from './in-worker.ts';
import { openReview } from './open-review.tsx';

function expectSameObject(uid: string, live: ObjectView): void {
  if (uid !== live.uid)
    throw new Failure('invalid', 'This change was made to an earlier object of this name.');
}

export function reviewRevert(
  context: string,
  { object, uid, changes }: TimelineEntry,
  {
    title = 'Revert',
    cautions = [],
    approved,
  }: { title?: string; cautions?: string[]; approved?: string[] } = {},
): void {
  const withheld = changes.filter((change) => change.withheld).map(({ path }) => shortPath(path));
  const warnings =
    withheld.length > 0 ? [`No earlier value was kept for ${listOf(withheld)}, so that stays.`] : [];
  openReview({
    context,
    objectRef: object,
    title,
    async rewrite(live) {
      expectSameObject(uid, live);
      return {
        ...(await inWorker((jobs) => jobs.revertOf(changes, live))),
        approved,
        warnings: [...cautions, ...warnings],
      };
    },
  });
}

/** Takes back the revert of the user's fix. To ask for that is to take the fields from who reverted them, and from no other. */
export function reviewAgain(context: string, revert: TimelineEntry): void {
  const { writer, changes } = revert;
  const approved = writer && changes.map(({ path }) => changeId(path, [writer]));
  reviewRevert(context, revert, { title: 'Apply again', approved });
}

/** Unlike a revert, an undo also gives each field back to its earlier owners. */
export function reviewUndo(context: string, objectRef: ObjectRef, { uid, undo }: StoredEdit): void {
  openReview({
    context,
    objectRef,
    title: 'Undo',
    async rewrite(live) {
      expectSameObject(uid, live);
      return { ...(await inWorker((jobs) => jobs.reverseOf(undo, live))), restores: undo.earlier };
    },
  });
}
