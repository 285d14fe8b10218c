import { useMutation, useQueryClient } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { type ComponentType, type ReactNode, useState } from 'react';
import type { Run } from '#core/api/applications.ts';
import type { ResumePreview } from '#core/api/pause.ts';
import { revertsOf, summariseReverts } from '#core/forecast/resumption.ts';
import { describeRef, nameOf } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { refreshObject } from '#web/api/object.ts';
import { resumptionOf } from '#web/api/pause.ts';
import { sideEffectsOf, useSideEffects } from '#web/shared/pausing/use-side-effects.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { PermittedButton, WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { toast, toastFailure } from '#web/ui/toast.tsx';
import type { Subject } from './queries.ts';

export type Review = ComponentType<Pick<ResumePreview, 'changes' | 'recreates' | 'incoming'>>;

interface Props extends Subject {
  run: Run;
  Review: Review;
  onAsked: (time: string) => void;
}

function ReconcileDialog(props: Props & { first: ResumePreview; onClose: () => void }): ReactNode {
  const { context, application, run, Review, first, onAsked, onClose } = props;
  const queryClient = useQueryClient();
  const [preview, setPreview] = useState(first);
  const [withSource, setWithSource] = useState(false);
  const { shown, learnFrom } = useSideEffects();

  async function ask(): Promise<void> {
    const body = { reviewed: preview.risks, accept: shown, withSource };
    try {
      const { warnings } = await call(context, 'POST /application/reconcile', { query: application, body });
      for (const warning of warnings) toast(warning, 'warn');
    } catch (error) {
      setPreview(resumptionOf(error) ?? preview);
      throw error;
    } finally {
      // What was read before the request has nothing pending, and would pass for the answer.
      await refreshObject(queryClient, context, application);
    }
  }
  const { mutate, isPending, error } = useWrite({
    action: `ask ${describeRef(application)} in ${context} to reconcile`,
    send: () => learnFrom(ask()),
    announce: (_, away) => away && toast(`Asked ${describeRef(application)} to reconcile.`, 'neutral'),
    onSuccess() {
      onAsked(new Date().toISOString());
      onClose();
    },
    showsFailure: () => true,
  });

  const summary = summariseReverts(preview);
  const isSafe = preview.risks.length === 0;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        context={context}
        needs={[application, ...(withSource && run.fetcher ? [run.fetcher] : [])].map((ref) => ({
          ...ref,
          verb: 'patch',
        }))}
        variant={isSafe ? 'primary' : 'danger'}
        busy={isPending}
        action={`Reconcile ${describeRef(application)}`}
        onWrite={mutate}
      >
        Reconcile{(!isSafe || shown.length > 0) && ' anyway'}
      </WriteButton>
    </>
  );
  return (
    <WriteDialog
      context={context}
      title={`Reconcile ${nameOf(application)} now`}
      actions={actions}
      onClose={onClose}
    >
      {preview !== first && (
        <Notice tone="warn">
          Not asked: the cluster changed, and more is at risk than was shown. Look again.
        </Notice>
      )}
      <p>{run.effect}</p>
      {run.fetcher && (
        <Checkbox checked={withSource} disabled={isPending} onChange={setWithSource}>
          Have {nameOf(run.fetcher)} fetch first
        </Checkbox>
      )}
      {withSource && (
        <Notice tone="warn">
          A new revision may change more than is shown here, and reaches everything that deploys from this
          source.
        </Notice>
      )}
      {summary && (
        <p>
          <strong>
            {run.applies === 'if-changed' ? 'If it deploys' : 'If you go on'}, {summary} at once.
          </strong>
        </p>
      )}
      {isSafe && run.applies !== 'never' && <p>Kadastre found no manual change that this would revert.</p>}
      <Review {...revertsOf(preview)} incoming={preview.incoming} />
      <Warnings of={[...shown, ...preview.warnings]} />
      {error && !sideEffectsOf(error) && !resumptionOf(error) && <Notice tone="bad">{error.message}</Notice>}
    </WriteDialog>
  );
}

export function ReconcileButton(props: Props): ReactNode {
  const { context, application, run } = props;
  const review = useMutation({
    mutationFn: () => call(context, 'GET /application/reconcile', { query: application }),
    onError: toastFailure,
  });
  return (
    <>
      <PermittedButton
        context={context}
        needs={[{ ...application, verb: 'patch' }]}
        hint={run.refusal ?? run.effect}
        aria-disabled={!!run.refusal}
        busy={review.isPending}
        onClick={() => review.mutate()}
      >
        <RefreshCw />
        Reconcile now…
      </PermittedButton>
      {review.data && <ReconcileDialog {...props} first={review.data} onClose={review.reset} />}
    </>
  );
}
