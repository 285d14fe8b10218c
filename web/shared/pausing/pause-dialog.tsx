import { type ReactNode, useId, useState } from 'react';
import type { PauseRequest, SwitchView } from '#core/api/pause.ts';
import { describeSwitch } from '#core/pause/words.ts';
import { rightsToFlip } from '#web/api/pause.ts';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { Select } from '#web/ui/select.tsx';
import { asksFirst, KIND_LABELS, pauseLabel } from './labels.ts';
import styles from './pausing.module.css';
import { type Terms, TermsFields } from './terms.tsx';
import { sideEffectsOf, useSideEffects } from './use-side-effects.tsx';

interface Props {
  context: string;
  switches: [SwitchView, ...SwitchView[]];
  terms?: Terms;
  /** Those that stopped a pause by one click. */
  sideEffects?: string[];
  /** Ends the button's label: ", then apply". */
  sequel?: string;
  onPause: (request: PauseRequest) => unknown;
  onClose: () => void;
}

/** Says what a pause harms and who would undo it. Stays open, with what was typed, if the pause fails. */
export function PauseDialog({ context, sequel = '', onPause, onClose, ...initial }: Props): ReactNode {
  const form = useId();
  // The choice must not shift while someone types.
  const [switches] = useState(initial.switches);
  const [chosen, setChosen] = useState(switches[0]);
  const [terms, setTerms] = useState(initial.terms ?? {});
  const [parentWanted, setParentWanted] = useState(true);
  const { id, kind, harm, threat } = chosen;
  const withParent = !!threat?.remedy && parentWanted;
  const rights = rightsToFlip(context, [chosen]);
  const { shown, learnFrom } = useSideEffects(initial.sideEffects);
  const isHarmful = !!harm || shown.length > 0;
  const { mutate, isPending, error } = useWrite({
    action: `pause ${chosen.subject} in ${rights.context}`,
    send: () => learnFrom(onPause({ ...terms, switch: id, confirm: !!harm, accept: shown, withParent })),
    onSuccess: onClose,
    showsFailure: () => true,
  });
  const verb = withParent ? 'Pause both' : asksFirst(chosen) || isHarmful ? 'Pause anyway' : 'Pause';

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        {...rights}
        // Enter in a field must not agree to harm.
        {...(!isHarmful && { type: 'submit', form })}
        variant={isHarmful ? 'danger' : 'primary'}
        busy={isPending}
        action={pauseLabel(chosen) + sequel}
        onWrite={mutate}
      >
        {verb + sequel}
      </WriteButton>
    </>
  );
  return (
    <WriteDialog context={rights.context} title={pauseLabel(chosen)} actions={actions} onClose={onClose}>
      <form id={form} className={styles.form} onSubmit={(event) => event.preventDefault()}>
        {harm && <Notice tone="bad">{harm}</Notice>}
        <Warnings of={shown} />
        {threat && <Notice tone="warn">{threat.message}</Notice>}
        {switches.length > 1 && (
          <Select
            label="What to pause"
            value={id}
            options={switches.map((view) => ({ value: view.id, label: pauseLabel(view) }))}
            onChange={(value) => setChosen(switches.find((view) => view.id === value) ?? chosen)}
          />
        )}
        <p>
          <b>{KIND_LABELS[kind]}.</b> {describeSwitch(chosen)}
        </p>
        <TermsFields terms={terms} onChange={setTerms} />
        {threat?.remedy && (
          <Checkbox checked={parentWanted} onChange={setParentWanted}>
            Also pause {threat.remedy.subject}, which covers {threat.remedy.reach}
          </Checkbox>
        )}
        {sequel && rights.context !== context && (
          <p>
            The pause goes to <strong>{rights.context}</strong>, and your edit to <strong>{context}</strong>.
          </p>
        )}
        {error && !sideEffectsOf(error) && <Notice tone="bad">{error.message}</Notice>}
      </form>
    </WriteDialog>
  );
}
