import { type ComponentType, type ReactNode, useEffect, useEffectEvent } from 'react';
import { restartTime } from '#core/actions/restart.ts';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import type { ActionProps } from './action-form.tsx';
import type { ActionId } from './offers.ts';

/** A restart has nothing to ask. Its time is fixed here, so that sending it again restarts nothing more. */
function Restart({ context, objectRef, onClose }: ActionProps): ReactNode {
  const review = useEffectEvent(() => {
    onClose();
    openReview({
      context,
      objectRef,
      title: 'Restart',
      change: { restart: true, at: restartTime(new Date()) },
    });
  });
  useEffect(() => review(), []);
  return null;
}

const DIALOGS: Record<ActionId, ComponentType<ActionProps>> = {
  restart: Restart,
  scale: lazyWhenIdle(async () => (await import('./scale-dialog.tsx')).ScaleDialog),
  rollback: lazyWhenIdle(async () => (await import('./rollback-dialog.tsx')).RollbackDialog),
  'set-image': lazyWhenIdle(async () => (await import('./image-dialog.tsx')).ImageDialog),
  run: lazyWhenIdle(async () => (await import('./run-dialog.tsx')).RunDialog),
};

/** Asks what an action needs to know. It closes as it hands over to the review. */
export function ActionDialog({ action, ...props }: ActionProps & { action: ActionId }): ReactNode {
  const Chosen = DIALOGS[action];
  return <Chosen {...props} />;
}
