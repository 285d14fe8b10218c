import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { shortPath } from '#core/fields/path.ts';
import { listOf } from '#core/words.ts';
import { compareUrl } from '#web/api/links.ts';
import { inWorker } from '#web/shared/editing/in-worker.ts';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';

interface Props {
  context: string;
  entry: TimelineEntry;
}

function ReviewButton(props: Props & { onClick: () => void; children: ReactNode }): ReactNode {
  const { entry, ...rest } = props;
  return <PermittedButton size="small" needs={[{ ...entry.object, verb: 'patch' }]} {...rest} />;
}

const hasValues = ({ event, changes }: TimelineEntry): boolean =>
  event === 'changed' && changes.some(({ withheld }) => !withheld);

function expectSameObject(uid: string, live: ObjectView): void {
  if (uid !== live.uid)
    throw new Failure('invalid', 'This change was made to an earlier object of this name.');
}

function reviewRevert({ context, entry: { object, uid, changes } }: Props): void {
  const withheld = changes.filter((change) => change.withheld).map(({ path }) => shortPath(path));
  const warnings =
    withheld.length > 0 ? [`No earlier value was kept for ${listOf(withheld)}, so that stays.`] : [];
  openReview({
    context,
    objectRef: object,
    title: 'Revert',
    async rewrite(live) {
      expectSameObject(uid, live);
      return { ...(await inWorker((jobs) => jobs.revertOf(changes, live))), warnings };
    },
  });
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

export function RevertButton(props: Props): ReactNode {
  return (
    hasValues(props.entry) && (
      <ReviewButton {...props} onClick={() => reviewRevert(props)}>
        Revert…
      </ReviewButton>
    )
  );
}

export function RollBackButton(props: Props): ReactNode {
  const { context, entry } = props;
  const { rollback, revision } = entry;
  if (rollback === undefined) return null;
  const title = `Roll back to revision ${revision}`;
  return (
    <ReviewButton
      {...props}
      onClick={() => openReview({ context, objectRef: entry.object, title, change: { rollback } })}
    >
      Roll back to {revision}…
    </ReviewButton>
  );
}

export function CompareLink({ context, entry }: Props): ReactNode {
  return (
    hasValues(entry) && (
      <Button asChild size="small" variant="ghost" title="Compare now with just before this change">
        <Link to={compareUrl(context, entry.object, { with: 'past', entry: entry.id })}>Compare</Link>
      </Button>
    )
  );
}
