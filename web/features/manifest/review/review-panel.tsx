import { type Dispatch, type ReactNode, useId } from 'react';
import type { EditResult } from '#core/api/edit.ts';
import { isFailure } from '#core/api/failure.ts';
import { type Draft, type DraftEvent, isReplaced, undecided } from '#core/draft/draft.ts';
import { useContextInfo } from '#web/api/session.ts';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { SidePanel } from '#web/ui/side-panel.tsx';
import { Findings } from './findings.tsx';
import styles from './review-panel.module.css';
import type { Review } from './use-review.ts';
import type { Write } from './use-write.ts';
import { countOf } from './wording.ts';

const METHODS: Record<EditResult['method'], string> = {
  apply: 'This will be a server-side apply.',
  patch: 'This will be a patch: server-side apply cannot make this change.',
  none: 'The object would stay as it is.',
};

interface Props {
  context: string;
  draft: Draft;
  deleted: boolean;
  review: Review;
  write: Write;
  dispatch: Dispatch<DraftEvent>;
  onGoToLine: (line: number) => void;
}

/** Why the draft cannot be written now. */
function obstacle({ context, draft, deleted, review }: Props, readOnly: boolean): string | undefined {
  if (readOnly) return `${context} is read-only here.`;
  if (deleted || isReplaced(draft)) return 'The object that you edited is gone.';
  if (!review.current) return 'Waiting for the check.';
  if (!review.result) return 'Settle the problem above first.';
  if (review.result.method === 'none') return METHODS.none;
  const open = undecided(draft, review.result.changes).length;
  return open > 0 ? `Decide ${countOf(open, 'conflict')} first: take or keep.` : undefined;
}

function title({ result }: Review): string {
  if (!result) return 'Review';
  return result.changes.length === 0 ? 'No changes' : `Review ${countOf(result.changes.length, 'change')}`;
}

function progress(context: string, { current, result }: Review): string {
  if (!current) return `Checking with ${context}…`;
  return result ? `Checked by ${context}. Nothing is written yet.` : 'Your text is kept.';
}

function WriteFailure({ error }: { error: Error }): ReactNode {
  if (isFailure(error, 'conflict')) {
    return (
      <Notice tone="warn" title="Nothing was written.">
        A field has a new owner since the review. Decide, then apply again.
      </Notice>
    );
  }
  const unsure = !isFailure(error) || isFailure(error, 'unavailable', 'internal');
  return (
    <Notice tone="bad" title={unsure ? 'The write was not confirmed.' : 'Nothing was written.'}>
      {error.message}
    </Notice>
  );
}

export function ReviewPanel(props: Props): ReactNode {
  const { context, draft, deleted, review, write, dispatch, onGoToLine } = props;
  const reason = obstacle(props, useContextInfo(context).readOnly);
  const reasonId = useId();
  return (
    <SidePanel label="Review">
      <header className={styles.header}>
        <h2>{deleted ? 'Nothing to apply to' : title(review)}</h2>
        <output>{deleted ? 'Your text is kept.' : progress(context, review)}</output>
      </header>
      <div className={styles.findings} aria-busy={!review.current}>
        {!deleted && <Findings draft={draft} review={review} dispatch={dispatch} onGoToLine={onGoToLine} />}
      </div>
      <footer className={styles.footer}>
        {write.error && write.variables.text === draft.text && <WriteFailure error={write.error} />}
        <p id={reasonId}>{reason ?? METHODS[review.result?.method ?? 'none']}</p>
        <Button
          variant="primary"
          aria-describedby={reasonId}
          disabled={reason !== undefined}
          busy={write.isPending}
          onClick={() => write.mutate(draft)}
        >
          Apply to {context}
        </Button>
        <Button disabled={write.isPending} onClick={() => dispatch({ type: 'discarded' })}>
          Discard
        </Button>
      </footer>
    </SidePanel>
  );
}
