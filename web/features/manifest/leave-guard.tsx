import type { ReactNode } from 'react';
import { useBeforeUnload, useBlocker } from 'react-router';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';

const askFirst = (event: BeforeUnloadEvent): void => event.preventDefault();

interface Props {
  objectUrl: string;
  /** The draft is about to be stored, which only the end of the page can cut short. */
  saving: boolean;
}

/** Asks before a draft that is not stored is left behind. The tabs under `objectUrl` keep it. */
export function LeaveGuard({ objectUrl, saving }: Props): ReactNode {
  useBeforeUnload(askFirst);
  const blocker = useBlocker(
    ({ nextLocation }) => !saving && !`${nextLocation.pathname}/`.includes(`${objectUrl}/`),
  );
  if (blocker.state !== 'blocked') return null;
  return (
    <ConfirmDialog
      title="Leave without applying?"
      safe="Keep editing"
      risky="Discard and leave"
      onClose={() => blocker.reset()}
      onConfirm={() => blocker.proceed()}
    >
      Your changes to this manifest are not in the cluster yet, and are not stored in this browser.
    </ConfirmDialog>
  );
}
