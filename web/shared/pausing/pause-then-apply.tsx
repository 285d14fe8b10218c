import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Change } from '#core/api/edit.ts';
import type { PauseRequest, SwitchView } from '#core/api/pause.ts';
import { describeSwitch } from '#core/pause/words.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { type Rights, rightsToFlip, useReconcilers } from '#web/api/pause.ts';
import { usePermission } from '#web/api/permission.ts';
import { PermittedButton, WriteButton } from '#web/shared/rights/write-button.tsx';
import { WritesTo } from '#web/shared/rights/write-dialog.tsx';
import { asksFirst, pauseLabel, reachesFurther } from './labels.ts';
import { PauseDialog } from './pause-dialog.tsx';
import styles from './pausing.module.css';
import { type Terms, TermsFields } from './terms.tsx';

const SEQUEL = ', then apply';

interface Props {
  objectRef: ObjectRef;
  changes: Change[];
  /** For each button that applies. */
  button: Rights & { action: string; disabled: boolean; busy: boolean; 'aria-describedby': string };
  /** Their reason is also that of an edit without a pause. */
  terms: Terms;
  onTerms: (terms: Terms) => void;
  /** More choices, shown with the terms of the pause. */
  options?: ReactNode;
  onApply: (pause?: PauseRequest) => void;
  /** The button to show where no pause would help. */
  children: ReactNode;
}

/** The review's main button, where a switch can keep a change from being reverted. Otherwise its children. */
export function PauseThenApply({
  objectRef,
  changes,
  button,
  terms,
  onTerms,
  options,
  onApply,
  children,
}: Props): ReactNode {
  const { context } = button;
  const [asked, ask] = useState<SwitchView>();
  const offered = useReconcilers(context, objectRef).data?.switches.find(
    (view) => !isInForce(view) && changes.some(({ forecast }) => forecast.preventedBy === view.id),
  );
  const rights = rightsToFlip(context, offered ? [offered] : []);
  const { refusal } = usePermission(rights.context, rights.needs);
  if (!offered || refusal) return children;
  const { action, ...common } = button;
  const main = { ...common, variant: 'primary', children: pauseLabel(offered) + SEQUEL } as const;

  return (
    <>
      <div className={styles.offer}>
        <TermsFields terms={terms} onChange={onTerms} />
        {options}
        {reachesFurther(offered) && <p>{describeSwitch(offered)}</p>}
        <p>
          {offered.context && (
            <>
              Pauses in <strong>{offered.context}</strong>.{' '}
            </>
          )}
          <WritesTo context={context} />
        </p>
      </div>
      {/* The dialog confirms a write to the switch's context. That covers the edit only if it goes there too. */}
      {asksFirst(offered) && !offered.context ? (
        <PermittedButton {...main} onClick={() => ask(offered)} />
      ) : (
        <WriteButton
          {...main}
          action={`${pauseLabel(offered)}. ${action}`}
          onWrite={() => (offered.context ? ask(offered) : onApply({ ...terms, switch: offered.id }))}
        />
      )}
      <WriteButton
        {...button}
        busy={false}
        disabled={button.disabled || button.busy}
        onWrite={() => onApply()}
      >
        Apply without pausing
      </WriteButton>
      {asked && (
        <PauseDialog
          context={context}
          switches={[asked]}
          terms={terms}
          sequel={SEQUEL}
          onPause={onApply}
          onClose={() => ask(undefined)}
        />
      )}
    </>
  );
}
