import { type ReactNode, useState } from 'react';
import { restartTime } from '#core/actions/restart.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf } from '#core/words.ts';
import { BulkResults, type Sent } from './bulk-results.tsx';
import type { BulkReviewRequest } from './open-bulk-review.tsx';
import { ReviewStep } from './review-step.tsx';
import { type Agreed, recorded, sendBulk } from './send-bulk.ts';
import { useBulkPreview, useBulkWrite } from './use-bulk.ts';

interface Props {
  request: BulkReviewRequest;
  onClose: () => void;
  /** Where the first review's Cancel leads, if not out. */
  onCancel?: () => void;
}

/** With one time for all, the restarts fold into one card, and one that is sent again restarts nothing twice. */
function timed(request: BulkReviewRequest): BulkReviewRequest {
  if (!('change' in request && request.change && 'restart' in request.change)) return request;
  return { ...request, change: { at: restartTime(new Date()), ...request.change } };
}

/** The review, then each object's result, then perhaps a review of those that are left, or of the undo. */
export function BulkReview({ onClose, onCancel = onClose, ...props }: Props): ReactNode {
  const [request] = useState(() => timed(props.request));
  const { context, objects } = request;
  const all = countOf(objects.length, 'object');
  const done = 'undoes' in request ? 'Undone' : 'runs' in request ? 'Started' : 'Changed';
  const [round, setRound] = useState({ number: 0, names: objects.map(describeRef), isOpen: true });
  const [sent, setSent] = useState<Sent>();
  const [undo, setUndo] = useState<BulkReviewRequest>();
  const write = useBulkWrite(context, `write to ${all}`, done);
  const preview = useBulkPreview(
    (signal) => sendBulk(request, new Map(round.names.map((name) => [name, {}])), { dryRun: true }, signal),
    { round: round.number, enabled: round.isOpen },
  );
  const review = (names: string[]): void => setRound({ number: round.number + 1, names, isOpen: true });
  const showResults = (): void => setRound({ ...round, isOpen: false });

  function apply(agreed: Map<string, Agreed>, stopOnFailure: boolean): void {
    const previews = new Map([...(sent?.previews ?? []), ...(preview.data?.outcomes ?? [])]);
    const pausing = [...agreed].filter(([, { pause }]) => pause).map(([name]) => name);
    setSent({ names: [...agreed.keys()], previews, paused: [...(sent?.paused ?? []), ...pausing] });
    showResults();
    write.start({
      objects: objects.filter((ref) => agreed.has(describeRef(ref))),
      send: (id) => sendBulk(request, agreed, { id, stopOnFailure }),
      receive: (outcome) => recorded(context, outcome, previews.get(describeRef(outcome.ref))),
    });
  }

  if (undo) return <BulkReview request={undo} onClose={onClose} onCancel={() => setUndo(undefined)} />;
  if (sent && !round.isOpen) {
    const shown = { request, title: `${request.title}: ${all}`, done, write, sent };
    return <BulkResults {...shown} onReview={review} onUndo={setUndo} onClose={onClose} />;
  }
  return (
    <ReviewStep
      key={round.number}
      context={context}
      title={`${request.title}: ${countOf(round.names.length, 'object')}`}
      refs={objects.filter((ref) => round.names.includes(describeRef(ref)))}
      preview={preview}
      earlier={write.outcomes}
      onRetry={() => review(round.names)}
      onClose={sent ? showResults : onCancel}
      onApply={apply}
    />
  );
}
