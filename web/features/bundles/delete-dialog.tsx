import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { NamedBundle } from '#core/api/bundle.ts';
import { stream } from '#web/api/call.ts';
import { ProtectedNotice } from '#web/shared/rights/protected-notice.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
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
  const { run, start } = useRun(({ dryRun }: { dryRun: boolean }, signal) =>
    stream(context, 'POST /bundle/delete', { query: { name, namespace }, body: { dryRun }, signal }),
  );
  const preview = useEffectEvent(() => start({ dryRun: true }));
  useEffect(() => preview(), []);
  const isPlan = run?.input.dryRun ?? true;
  const done = run?.progress.done;

  function close(): void {
    void queryClient.invalidateQueries({ queryKey: ['bundles', context] });
    onClose();
  }

  const actions = (
    <>
      <Button onClick={close}>{isPlan ? 'Cancel' : 'Close'}</Button>
      {isPlan && (
        <PermittedButton
          variant="danger"
          context={context}
          needs={[]}
          disabled={!done}
          onClick={() => start({ dryRun: false })}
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
      {done && !isPlan && <Notice tone={done.ok ? 'good' : 'bad'}>{done.message}</Notice>}
      {run?.running && isPlan ? (
        <LoadingState label="Finding what would go…" />
      ) : (
        <ObjectList objects={[...(run?.progress.objects.values() ?? [])]} isPlan={isPlan} />
      )}
    </Dialog>
  );
}
