import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';

interface ConfirmDialogProps {
  title: string;
  /** The labels of the two buttons. The safe one has the focus. */
  safe?: string;
  risky: string;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be taken back. */
export function ConfirmDialog({
  title,
  safe = 'Cancel',
  risky,
  onConfirm,
  onClose,
  children,
}: ConfirmDialogProps): ReactNode {
  const actions = (
    <>
      <Button onClick={onClose}>{safe}</Button>
      <Button variant="danger" onClick={onConfirm}>
        {risky}
      </Button>
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={onClose}>
      <p>{children}</p>
    </Dialog>
  );
}
