import type { ComponentType, ReactNode } from 'react';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Thaw } from '#core/api/freeze.ts';
import type { ResumePreview, Reverts } from '#core/api/pause.ts';
import { describeRef } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';
import { type FreezeScope, useRefreshFreeze, useThawReview } from '#web/api/freeze.ts';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { toast } from '#web/ui/toast.tsx';
import styles from './freeze.module.css';

/** What a resume shows of the changes that it reverts. */
export type Review = ComponentType<Reverts & Pick<ResumePreview, 'incoming'>>;

interface Props extends FreezeScope {
  Review: Review;
  onClose: () => void;
}

export function ThawDialog({ Review, onClose, ...scope }: Props): ReactNode {
  const { context, namespace } = scope;
  const { data: review, error: unreviewed, isPending: isLoading, refetch } = useThawReview(scope);
  const refresh = useRefreshFreeze(scope);
  async function send({ risks, sideEffects = [] }: Thaw): Promise<Thaw> {
    try {
      const body = { reviewed: risks, accept: sideEffects };
      const thaw = await call(context, 'POST /thaw', { query: { namespace }, body });
      if (thaw.failures.length > 0)
        throw new Failure('conflict', `The thaw is not finished. ${thaw.failures.join(' ')}`);
      return thaw;
    } catch (failure) {
      if (isFailure(failure, 'conflict')) await refetch();
      throw failure;
    } finally {
      await refresh();
    }
  }
  const { mutate, isPending, error } = useWrite({
    action: `thaw ${namespace} in ${context}`,
    send,
    announce: ({ warnings }) => toast([`Thawed ${namespace}.`, ...warnings].join(' '), 'good'),
    onSuccess: onClose,
    showsFailure: () => true,
  });

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {review?.freeze && (
        <WriteButton
          context={context}
          needs={[]}
          variant={review.risks.length > 0 ? 'danger' : 'primary'}
          busy={isPending}
          action={`Thaw ${namespace}`}
          onWrite={() => mutate(review)}
        >
          Thaw{(review.risks.length > 0 || review.sideEffects) && ' anyway'}
        </WriteButton>
      )}
    </>
  );
  return (
    <WriteDialog context={context} title={`Thaw ${namespace}`} actions={actions} onClose={onClose}>
      <div className={styles.form}>
        {unreviewed && <FailureState error={unreviewed} onRetry={() => void refetch()} />}
        {isLoading && <LoadingState label="Looking for changes that would be reverted…" />}
        {review && !review.freeze && <p>{namespace} is not frozen.</p>}
        {review?.freeze && (
          <>
            <p>
              This resumes {listOf(review.lifts.map(({ on }) => describeRef(on))) || 'nothing'}. Pauses that
              the freeze did not make stay.
            </p>
            <Review changes={review.changes} recreates={review.recreates} incoming={review.incoming} />
            <Warnings of={[...(review.sideEffects ?? []), ...review.warnings, ...review.failures]} />
          </>
        )}
        {error && <Notice tone="bad">{error.message}</Notice>}
      </div>
    </WriteDialog>
  );
}
