import { type ReactNode, useState } from 'react';
import type { Draft } from '#core/draft/draft.ts';
import { Button } from '#web/ui/button.tsx';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';

interface Props {
  draft: Draft;
  disabled: boolean;
  onDiscard: () => void;
}

/** The editor can undo a discard, unless it also takes in the cluster's changes. Then this asks first. */
export function DiscardButton({ draft, disabled, onDiscard }: Props): ReactNode {
  const [asking, setAsking] = useState(false);
  const isFinal = draft.base.yaml !== draft.live.yaml;
  const close = (): void => setAsking(false);
  return (
    <>
      <Button disabled={disabled} onClick={isFinal ? () => setAsking(true) : onDiscard}>
        Discard
      </Button>
      {asking && (
        <ConfirmDialog
          title="Discard your changes?"
          safe="Keep editing"
          risky="Discard for good"
          onClose={close}
          onConfirm={onDiscard}
        >
          The object has changed since you began, so the editor cannot bring them back.
        </ConfirmDialog>
      )}
    </>
  );
}
