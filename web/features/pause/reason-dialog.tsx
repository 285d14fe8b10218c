import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import type { SwitchView } from '#core/api/pause.ts';
import { describeSwitch } from '#core/reconcilers/words.ts';
import { needToFlip } from '#web/api/pause.ts';
import { WriteButton } from '#web/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Input } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Select } from '#web/ui/select.tsx';
import styles from './pause-button.module.css';

interface Props {
  context: string;
  switches: SwitchView[];
  onPause: (id: string, reason: string) => Promise<void>;
  onClose: () => void;
}

/** Stays open, with what was typed, if the pause fails. */
export function ReasonDialog({ context, switches: offered, onPause, onClose }: Props): ReactNode {
  const form = useId();
  // The choice must not shift while someone types.
  const [switches] = useState(offered);
  const [id, setId] = useState(switches[0]?.id ?? '');
  const [reason, setReason] = useState('');
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => onPause(id, reason),
    onSuccess: onClose,
  });
  const chosen = switches.find((view) => view.id === id);

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        type="submit"
        form={form}
        variant="primary"
        busy={isPending}
        context={context}
        needs={chosen ? [needToFlip(chosen)] : []}
        action={`Pause ${chosen?.subject}`}
        onWrite={mutate}
      >
        Pause
      </WriteButton>
    </>
  );
  return (
    <Dialog title="Pause with a reason" actions={actions} onClose={onClose}>
      <form id={form} className={styles.form}>
        <Input
          aria-label="Reason"
          placeholder="Why, for whoever finds it paused"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <Select
          label="What to pause"
          value={id}
          options={switches.map((view) => ({ value: view.id, label: `Pause ${view.subject}` }))}
          onChange={setId}
        />
        {chosen && <p>{describeSwitch(chosen)}</p>}
        {error && <Notice tone="bad">{error.message}</Notice>}
      </form>
    </Dialog>
  );
}
