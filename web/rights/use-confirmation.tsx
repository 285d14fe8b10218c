import { type ReactNode, useState } from 'react';
import { useContextInfo } from '#web/api/session.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';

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
      <Dialog
        title={`${context} is protected`}
        onClose={close}
        actions={
          <>
            <Button onClick={close}>Cancel</Button>
            <Button
              variant="danger"
              onClick={() => {
                close();
                asked.write();
              }}
            >
              Write to {context}
            </Button>
          </>
        }
      >
        <p>
          {asked.action} in <strong>{context}</strong>?
        </p>
      </Dialog>
    ),
  };
}
