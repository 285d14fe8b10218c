import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Drift, ObjectSource } from '#core/api/source.ts';
import { placeOf, sourceWord } from '#core/blame/source-lines.ts';
import { WHY_HIDDEN } from '#core/drift/shown.ts';
import type { JsonObject } from '#core/json/value.ts';
import { countOf } from '#core/words.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
import { Card } from '#web/shared/editing/card.tsx';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { ConnectOffer } from '#web/shared/source/connect-offer.tsx';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { Spinner } from '#web/ui/spinner.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import styles from './source.module.css';

interface Subject {
  context: string;
  objectRef: ObjectRef;
}

function remarkOn({ live, source, reordered }: Drift, word: string): string {
  if (reordered) return `The order in ${word} (−) and in the cluster (+)`;
  if (source === undefined) return `In the cluster, and not in ${word}`;
  return live === undefined ? `In ${word}, and not in the cluster` : `In ${word} (−) and in the cluster (+)`;
}

export function DriftValues({ drift, source }: { drift: Drift; source: ObjectSource }): ReactNode {
  return (
    <>
      <p className={styles.quiet}>{remarkOn(drift, sourceWord(source))}</p>
      <ValueDiff before={drift.source} after={drift.live} />
      {drift.hidden && <p className={styles.quiet}>{WHY_HIDDEN}</p>}
    </>
  );
}

function PutBack({
  title,
  merge,
  onLeave,
  ...subject
}: Subject & { title: string; merge: JsonObject; onLeave: () => void }): ReactNode {
  function review(): void {
    onLeave();
    openReview({ ...subject, title, change: { merge } });
  }
  return <Button onClick={review}>{title}…</Button>;
}

function DriftCard({
  drift,
  source,
  onLeave,
  ...subject
}: Subject & { drift: Drift; source: ObjectSource; onLeave: () => void }): ReactNode {
  const { path, putBack, setBy } = drift;
  const title = drift.source === undefined ? 'Remove' : 'Put back';
  return (
    <Card path={path}>
      <DriftValues drift={drift} source={source} />
      <div className={styles.actions}>
        <code className={styles.quiet}>{setBy && placeOf(setBy)}</code>
        {putBack ? (
          <PutBack {...subject} title={title} merge={putBack} onLeave={onLeave} />
        ) : (
          <span className={styles.quiet}>Change this one in the editor.</span>
        )}
      </div>
    </Card>
  );
}

function summaryOf(source: ObjectSource): string {
  const [word, count] = [sourceWord(source), source.drift.length];
  if (source.absent) return `This object is not in ${word}`;
  if (count > 0) return `${countOf(count, 'field')} ${count === 1 ? 'differs' : 'differ'} from ${word}`;
  return source.estimated ? `No difference from ${word} was found` : `Matches ${word}`;
}

/** How the object compares with its source, and the way to each difference. */
export function DriftButton({
  query,
  ...subject
}: Subject & { query: UseQueryResult<ObjectSource> }): ReactNode {
  const { data: source, error, isFetching, isPlaceholderData, refetch } = query;
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  if (!source && !error && !isFetching) return null;

  const isCurrent = source && !error && !isPlaceholderData;
  const summary = isCurrent
    ? summaryOf(source)
    : error
      ? 'The source was not read'
      : 'Comparing with the source…';
  const isCalm =
    !error && !(isCurrent && (source.absent || source.drift.length + source.warnings.length > 0));
  // Some fields are valid only together, as a `value` is only once its `valueFrom` has gone.
  const all = isCurrent && source.drift.filter(({ putBack }) => putBack).length > 1 && source.putBack;
  const actions = (
    <>
      {all && <PutBack {...subject} title="Put all back" merge={all} onLeave={close} />}
      <Button busy={isFetching} onClick={() => void refetch()}>
        Compare again
      </Button>
      <Button onClick={close}>Close</Button>
      {isCurrent && source.drift.length > 0 && (
        <CommitButton
          variant="primary"
          fix={{ context: subject.context, objects: [{ ref: subject.objectRef }] }}
          onOpen={close}
        />
      )}
    </>
  );
  return (
    <>
      <Button
        variant="ghost"
        size="small"
        data-calm={isCalm}
        className={styles.summary}
        onClick={() => setOpen(true)}
      >
        {!isCurrent && !error && <Spinner />} {summary}
      </Button>
      {isOpen && (
        <Dialog title={summary} actions={actions} onClose={close}>
          {error && <Notice tone="warn">{error.message}</Notice>}
          {isFailure(error) &&
            error.details.connect?.map((url) => (
              <ConnectOffer key={url} context={subject.context} url={url} />
            ))}
          {source && !error && (
            <>
              <Warnings of={source.warnings} />
              {source.drift.map((drift) => (
                <DriftCard
                  key={drift.path.join()}
                  {...subject}
                  drift={drift}
                  source={source}
                  onLeave={close}
                />
              ))}
              <p className={styles.quiet}>
                This is the revision that the reconciler last applied, which may have passed over a paused
                object. Defaults, and what other controllers write, do not count as differences.
              </p>
            </>
          )}
        </Dialog>
      )}
    </>
  );
}
