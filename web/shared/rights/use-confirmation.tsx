import { type ReactNode, useState } from 'react';
import { useContextInfo } from '#web/api/session.ts';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';

export interface Confirmation {
  /** Writes at once or, in a protected context, once the user agrees. `action` is as "Pause Flux". */
  confirm: (action: string, write: () => void) => void;
  /** Must be rendered. */
  dialog: ReactNode;
}

export function useConfirmation(context: string): Confirmation {
  const info = useContextInfo(context);
  const [asked, setAsked] = useState<{ action: string; write: () => void }>();
  const close = (): void => setAsked(undefined);
  return {
    confirm: (action, write) => (info.protected ? setAsked({ action, write }) : write()),
    dialog: asked && (
      <ConfirmDialog
        title={`${context} is protected`}
        risky={`Write to ${context}`}
        onClose={close}
        onConfirm={() => {
          close();
          asked.write();
        }}
      >
        {asked.action} in <strong>{context}</strong>?
      </ConfirmDialog>
    ),
  };
}
