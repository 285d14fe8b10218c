import { type ReactNode, useState } from 'react';
import { restartTime } from '#core/actions/restart.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf } from '#core/words.ts';
import { BulkResults } from './bulk-results.tsx';
import type { BulkReviewRequest } from './open-bulk-review.tsx';
import { ReviewStep } from './review-step.tsx';
import { recorded, sendBulk } from './send-bulk.ts';
import { type Outcomes, useBulkPreview, useBulkWrite } from './use-bulk.ts';

interface Props {
  request: BulkReviewRequest;
  onOpen: (request: BulkReviewRequest) => void;
  onClose: () => void;
}

/** With one time for all, the restarts fold into one card, and one that is sent again restarts nothing twice. */
function timed(request: BulkReviewRequest): BulkReviewRequest {
  if (!('change' in request && request.change && 'restart' in request.change)) return request;
  return { ...request, change: { at: restartTime(new Date()), ...request.change } };
}

/** The review, then each object's result, then perhaps another review of those that are left. */
export default function BulkReview({ onOpen, onClose, ...props }: Props): ReactNode {
  const [request] = useState(() => timed(props.request));
  const { context, objects } = request;
  const title = `${request.title}: ${countOf(objects.length, 'object')}`;
  const done = 'undoes' in request ? 'Undone' : 'runs' in request ? 'Started' : 'Changed';
  const [round, setRound] = useState({ number: 0, names: objects.map(describeRef) });
  const [sent, setSent] = useState<{ names: Set<string>; previews: Outcomes }>();
  const [paused, setPaused] = useState<ReadonlySet<string>>(new Set());
  const write = useBulkWrite(context, `write to ${countOf(objects.length, 'object')}`, done);
  const preview = useBulkPreview(
    (signal) => sendBulk(request, new Map(round.names.map((name) => [name, {}])), { dryRun: true }, signal),
    { round: round.number, enabled: !sent },
  );
  function review(names: string[]): void {
    setRound({ number: round.number + 1, names });
    setSent(undefined);
  }

  if (sent) {
    const shown = { request, title, done, write, sent, paused };
    return <BulkResults {...shown} onReview={review} onOpen={onOpen} onClose={onClose} />;
  }
  return (
    <ReviewStep
      key={round.number}
      context={context}
      title={title}
      refs={objects.filter((ref) => round.names.includes(describeRef(ref)))}
      preview={preview}
      earlier={write.outcomes}
      onRetry={() => review(round.names)}
      onClose={onClose}
      onApply={(agreed, stopOnFailure) => {
        const previews = preview.data?.outcomes ?? new Map();
        setSent({ names: new Set(agreed.keys()), previews });
        setPaused(
          new Set([...paused, ...[...agreed].filter(([, { pause }]) => pause).map(([name]) => name)]),
        );
        write.start({
          objects: objects.filter((ref) => agreed.has(describeRef(ref))),
          send: () => sendBulk(request, agreed, { stopOnFailure }),
          receive: (outcome) => recorded(context, outcome, previews.get(describeRef(outcome.ref))),
        });
      }}
    />
  );
}
