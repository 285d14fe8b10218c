import { type ComponentType, lazy, type ReactNode, Suspense, useEffect, useEffectEvent } from 'react';
import { restartTime } from '#core/actions/restart.ts';
import { openReview } from '#web/shared/editing/open-review.tsx';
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
  scale: lazy(() => import('./scale-dialog.tsx')),
  rollback: lazy(() => import('./rollback-dialog.tsx')),
  'set-image': lazy(() => import('./image-dialog.tsx')),
  run: lazy(() => import('./run-dialog.tsx')),
};

/** Asks what an action needs to know. It closes as it hands over to the review. */
export function ActionDialog({ action, ...props }: ActionProps & { action: ActionId }): ReactNode {
  const Chosen = DIALOGS[action];
  return (
    <Suspense>
      <Chosen {...props} />
    </Suspense>
  );
}
