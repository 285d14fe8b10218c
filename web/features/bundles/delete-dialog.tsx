import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { BundlePlan, NamedBundle } from '#core/api/bundle.ts';
import { planOf } from '#core/bundle/plan.ts';
import { stream } from '#web/api/call.ts';
import { ProtectedNotice } from '#web/shared/rights/protected-notice.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { ObjectList } from './object-list.tsx';
import { useRun } from './use-run.ts';

interface Props {
  context: string;
  bundle: NamedBundle;
  onClose: () => void;
}

export function DeleteBundleDialog({ context, bundle: { name, namespace }, onClose }: Props): ReactNode {
  const queryClient = useQueryClient();
  const { run, start, stop } = useRun((body: { dryRun: boolean; plan?: BundlePlan }, signal) =>
    stream(context, 'POST /bundle/delete', { query: { name, namespace }, body, signal }),
  );
  const preview = useEffectEvent(() => start({ dryRun: true }));
  useEffect(() => preview(), []);
  const isPlan = run?.input.dryRun ?? true;
  const done = run?.progress.done;
  const objects = [...(run?.progress.objects.values() ?? [])];
  const isDeleting = !isPlan && !!run?.running;
  const [isAsking, setAsking] = useState(false);

  function close(): void {
    if (isDeleting) return setAsking(true);
    void queryClient.invalidateQueries({ queryKey: ['bundles', context] });
    onClose();
  }

  function planAgain(): void {
    setAsking(false);
    start({ dryRun: true });
  }

  const actions = (
    <>
      <Button onClick={close}>{isPlan ? 'Cancel' : isDeleting ? 'Stop…' : 'Close'}</Button>
      {run && !run.running && !done?.ok && <Button onClick={planAgain}>Plan again</Button>}
      {isPlan && (
        <PermittedButton
          variant="danger"
          context={context}
          needs={[]}
          disabled={!done?.ok}
          onClick={() => start({ dryRun: false, plan: planOf(objects) })}
        >
          Delete from {context}
        </PermittedButton>
      )}
    </>
  );
  return (
    <Dialog title={`Delete the bundle ${name}`} actions={actions} onClose={close}>
      {isPlan && <ProtectedNotice context={context} />}
      {run?.error && <Notice tone="bad">{run.error.message}</Notice>}
      {done && !(isPlan && done.ok) && <Notice tone={done.ok ? 'good' : 'bad'}>{done.message}</Notice>}
      {run?.running && isPlan ? (
        <LoadingState label="Finding what would go…" />
      ) : (
        <ObjectList objects={objects} isPlan={isPlan} />
      )}
      {isAsking && isDeleting && (
        <ConfirmDialog
          title="Stop deleting?"
          safe="Go on"
          risky="Stop"
          onClose={() => setAsking(false)}
          onConfirm={stop}
        >
          What is deleted stays deleted, and the rest of {name} is left as it is.
        </ConfirmDialog>
      )}
    </Dialog>
  );
}
