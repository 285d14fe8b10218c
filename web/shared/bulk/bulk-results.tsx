import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BulkUndoRequest, Outcome } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { tally } from '#core/bulk/tally.ts';
import { editOf } from '#core/draft/history.ts';
import { fateOf } from '#core/forecast/fate.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf } from '#core/words.ts';
import { VERDICTS } from '#web/shared/editing/verdicts.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import type { BulkReviewRequest } from './open-bulk-review.tsx';
import { namesAmong, OutcomeList, OutcomeRow } from './outcome-row.tsx';
import { RunProgress } from './run-progress.tsx';
import type { BulkWrite, Outcomes } from './use-bulk.ts';

export interface Sent {
  /** The objects of the last run. */
  names: string[];
  /** The last of each object. */
  previews: Outcomes;
  /** The objects for which any run asked for a pause. */
  paused: string[];
}

interface Props {
  request: BulkReviewRequest;
  title: string;
  /** As "Changed". */
  done: string;
  write: BulkWrite;
  sent: Sent;
  onReview: (names: string[]) => void;
  onUndo: (request: BulkReviewRequest) => void;
  onClose: () => void;
}

/** For each field that was written, whether its earlier value was hidden, and so cannot be put back. */
const hiddenIn = ({ result, uid = '' }: Outcome): boolean[] =>
  (result && editOf(result, uid, ''))?.fields.map(({ hidden }) => hidden) ?? [];

function undoOf(outcome: Outcome): BulkUndoRequest['objects'] {
  const { ref, uid, result } = outcome;
  return uid && result?.undo && hiddenIn(outcome).includes(false) ? [{ ...ref, uid, undo: result.undo }] : [];
}

/** Whether a change that was written will last. */
const fatesOf = ({ result }: Outcome): string =>
  [...new Set(result?.changes.map(({ forecast }) => `${VERDICTS[fateOf(forecast)].title}.`))].join(' ');

export function BulkResults({ request, title, done, write, sent, ...on }: Props): ReactNode {
  const { context, objects } = request;
  const nameOf = namesAmong(objects);
  function outcomeOf(ref: ObjectRef): Outcome | undefined {
    const name = describeRef(ref);
    const [written, previewed] = [write.outcomes.get(name), sent.previews.get(name)];
    if (written?.status === 'done' || (sent.names.includes(name) && !write.error)) return written;
    return previewed && previewed.status !== 'previewed'
      ? previewed
      : (written ?? { ref, status: 'skipped' });
  }
  const outcomes = objects.flatMap((ref) => outcomeOf(ref) ?? []);
  const landed = outcomes.filter(({ status }) => status === 'done');
  const rest = outcomes.filter(({ status }) => status !== 'done' && status !== 'unchanged');
  const undos = landed.flatMap(undoOf);

  const actions = (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- Or a second Enter on Apply would press Stop. */}
      <Button autoFocus aria-disabled={write.isPending} onClick={on.onClose}>
        Close
      </Button>
      {!write.isPending && undos.length > 0 && (
        <Button onClick={() => on.onUndo({ context, title: 'Undo', objects: undos, undoes: true })}>
          <Undo2 />
          Undo {countOf(undos.length, 'object')}…
        </Button>
      )}
      {!write.isPending && rest.length > 0 && (
        <Button onClick={() => on.onReview(rest.map(({ ref }) => describeRef(ref)))}>
          Review {countOf(rest.length, 'object')} again
        </Button>
      )}
    </>
  );
  return (
    // The results are shown here, so Escape waits for them.
    <Dialog title={title} actions={actions} onClose={() => write.isPending || on.onClose()}>
      <RunProgress write={write}>
        {write.isPending && `Writing to ${context}… `}
        {tally(done, outcomes, objects.length)}
      </RunProgress>
      {write.error && (
        <Notice tone="bad" title="Nothing was written.">
          {write.error.message}
        </Notice>
      )}
      <Warnings of={write.warnings} />
      {landed.some(({ ref }) => sent.paused.includes(describeRef(ref))) && (
        <Notice>
          The pause stays, even after an undo. To end it, select these objects and choose Resume.
        </Notice>
      )}
      {landed.some((each) => hiddenIn(each).includes(true)) && (
        <Notice>A hidden value cannot be undone: the earlier one was never kept.</Notice>
      )}
      <OutcomeList>
        {objects.map((ref) => {
          const outcome = outcomeOf(ref);
          return (
            <OutcomeRow key={describeRef(ref)} name={nameOf(ref)} outcome={outcome} done={done}>
              {outcome?.status === 'done' && outcome.result && <p>{fatesOf(outcome)}</p>}
            </OutcomeRow>
          );
        })}
      </OutcomeList>
    </Dialog>
  );
}
