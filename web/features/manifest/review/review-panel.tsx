import { type ComponentType, type Dispatch, type ReactNode, useId } from 'react';
import type { Need } from '#core/api/access.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult } from '#core/api/edit.ts';
import { isFailure } from '#core/api/failure.ts';
import { type Draft, type DraftEvent, isReplaced, undecided } from '#core/draft/draft.ts';
import { describeRef } from '#core/object/identity.ts';
import type { PauseOfferProps } from '#web/api/pause.ts';
import { usePermission } from '#web/api/permission.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { SidePanel } from '#web/ui/side-panel.tsx';
import { CopyPatchButton } from '../tools/copy-patch-button.tsx';
import { revisionOfDraft } from '../tools/send-export.ts';
import { DiscardButton } from './discard-button.tsx';
import { Findings } from './findings.tsx';
import styles from './review-panel.module.css';
import { leavesDoubt } from './send-edit.ts';
import type { Review } from './use-review.ts';
import type { Write } from './use-write.ts';
import { countOf } from '#core/words.ts';

const METHODS: Record<EditResult['method'], string> = {
  apply: 'This will be a server-side apply.',
  patch: 'This will be a patch: server-side apply cannot make this change.',
  none: 'The object would stay as it is.',
};

interface Props {
  context: string;
  objectRef: ObjectRef;
  draft: Draft;
  deleted: boolean;
  review: Review;
  write: Write;
  PauseOffer: ComponentType<PauseOfferProps>;
  dispatch: Dispatch<DraftEvent>;
  onGoToLine: (line: number) => void;
}

/** Why the draft cannot be written now. */
function obstacle({ draft, deleted, review }: Props): string | undefined {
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

function progress({ context, review: { current, result }, write }: Props): string {
  if (write.isPending) return `Writing to ${context}…`;
  if (!current) return `Checking with ${context}…`;
  return result && !write.error ? `Checked by ${context}. Nothing is written yet.` : 'Your text is kept.';
}

/** After a pause, only the message can say what became of that. */
function WriteFailure({ error, paused }: { error: Error; paused: boolean }): ReactNode {
  if (isFailure(error, 'conflict') && !paused) {
    return (
      <Notice tone="warn" title="Nothing was written.">
        A field has a new owner since the review. Decide, then apply again.
      </Notice>
    );
  }
  const refused = paused ? 'The edit was not written.' : 'Nothing was written.';
  return (
    <Notice tone="bad" title={leavesDoubt(error) ? 'The write was not confirmed.' : refused}>
      {error.message}
    </Notice>
  );
}

export function ReviewPanel(props: Props): ReactNode {
  const { context, objectRef, draft, deleted, review, write, PauseOffer, dispatch, onGoToLine } = props;
  const needs: Need[] = [{ ...objectRef, verb: 'patch' }];
  const { refusal, denial } = usePermission(context, needs);
  const reason = refusal ?? obstacle(props);
  const reasonId = useId();
  const changes = review.result?.changes ?? [];
  const button = {
    context,
    needs,
    action: `Apply ${countOf(changes.length, 'change')} to ${describeRef(objectRef)}`,
    disabled: reason !== undefined,
    busy: write.isPending,
    'aria-describedby': reasonId,
  };
  return (
    <SidePanel label="Review">
      <header className={styles.header}>
        <h2>{deleted ? 'Nothing to apply to' : title(review)}</h2>
        <output>{deleted || denial ? 'Your text is kept.' : progress(props)}</output>
      </header>
      <div className={styles.findings} aria-busy={!review.current}>
        {denial && (
          <Notice title="You can read this object, but not change it.">
            The cluster checks an edit only for those who may make it, so there is no review. You can still
            copy your change for someone who may.
            <p className={styles.problem}>
              <CopyPatchButton objectRef={objectRef} revision={revisionOfDraft(draft)} />
            </p>
          </Notice>
        )}
        {!deleted && !denial && (
          <Findings draft={draft} review={review} dispatch={dispatch} onGoToLine={onGoToLine} />
        )}
      </div>
      <footer className={styles.footer}>
        {write.error && write.variables.draft.text === draft.text && (
          <WriteFailure error={write.error} paused={!!write.variables.pause} />
        )}
        <p id={reasonId}>{reason ?? METHODS[review.result?.method ?? 'none']}</p>
        <PauseOffer
          objectRef={objectRef}
          changes={changes}
          button={button}
          onApply={(pause) => write.mutate({ draft, pause })}
        >
          <WriteButton {...button} variant="primary" onWrite={() => write.mutate({ draft })}>
            Apply to {context}
          </WriteButton>
        </PauseOffer>
        <DiscardButton
          draft={draft}
          disabled={write.isPending}
          onDiscard={() => dispatch({ type: 'discarded' })}
        />
      </footer>
    </SidePanel>
  );
}
