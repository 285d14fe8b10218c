import { type ReactNode, useId, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Pause, SwitchView } from '#core/api/pause.ts';
import { rightsToFlip, useFlip } from '#web/api/pause.ts';
import styles from '#web/shared/pausing/pausing.module.css';
import { type Terms, TermsFields } from '#web/shared/pausing/terms.tsx';
import { sideEffectsOf, useSideEffects } from '#web/shared/pausing/use-side-effects.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { PermittedButton, WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { extendedBy } from './countdown.ts';
import { toastFlip } from './toast-flip.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: SwitchView;
  pause: Pause;
}

function TermsDialog({
  context,
  objectRef,
  view,
  pause,
  onClose,
}: Props & { onClose: () => void }): ReactNode {
  const form = useId();
  // The dialog must not turn into the other one when its write lands.
  const [takeOver] = useState(pause.canTakeOver);
  const [terms, setTerms] = useState<Terms>({ reason: pause.reason });
  const [untilLanded, setUntilLanded] = useState<boolean>();
  const rights = rightsToFlip(context, [view]);
  const flip = useFlip(context, objectRef);
  const { shown, learnFrom } = useSideEffects();
  const end = pause.overdue ? undefined : pause.until;
  const title = `${takeOver ? 'Take over' : 'Change'} the pause of ${view.subject}`;

  async function save(): Promise<void> {
    // The end may be that of another object under this pause, which joining with none would remove.
    const length = terms.for ?? (end && extendedBy(0, end, Date.now()));
    const request = {
      reason: terms.reason,
      for: length,
      untilLanded,
      switch: view.id,
      takeOver,
      confirm: !!view.harm,
    };
    const reply = await flip({ verb: 'pause', ...request, accept: shown });
    toastFlip(takeOver ? 'Took over the pause of' : 'Changed the pause of', context, [view], reply);
  }
  const { mutate, isPending, error } = useWrite({
    action: `change the pause of ${view.subject} in ${rights.context}`,
    send: () => learnFrom(save()),
    onSuccess: onClose,
    showsFailure: () => true,
  });

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        {...rights}
        {...(shown.length === 0 && { type: 'submit', form })}
        variant={shown.length > 0 ? 'danger' : 'primary'}
        busy={isPending}
        action={title}
        onWrite={mutate}
      >
        {takeOver ? 'Take over' : 'Save'}
      </WriteButton>
    </>
  );
  return (
    <WriteDialog context={rights.context} title={title} actions={actions} onClose={onClose}>
      <form id={form} className={styles.form} onSubmit={(event) => event.preventDefault()}>
        <Warnings of={shown} />
        {takeOver && <p>It stays paused, under your name. Resuming removes the switch.</p>}
        <TermsFields terms={terms} onChange={setTerms} unset={end && 'with the same end'} />
        {(view.kind === 'protect' || pause.untilLanded || pause.proposals) && (
          <Checkbox checked={untilLanded ?? !!pause.untilLanded} onChange={setUntilLanded}>
            Resume once the fix is merged
          </Checkbox>
        )}
        {error && !sideEffectsOf(error) && <Notice tone="bad">{error.message}</Notice>}
      </form>
    </WriteDialog>
  );
}

/** Gives a pause that is in force a reason or an end. Another tool's pause has to be taken over for that. */
export function PauseTerms(props: Props): ReactNode {
  const { context, view, pause } = props;
  const [isOpen, setOpen] = useState(false);
  if (!pause.canTakeOver && !(pause.by && pause.forThisObject)) return null;
  return (
    <>
      <PermittedButton {...rightsToFlip(context, [view])} size="small" onClick={() => setOpen(true)}>
        {pause.canTakeOver ? 'Take over…' : 'Set reason or end…'}
      </PermittedButton>
      {isOpen && <TermsDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
