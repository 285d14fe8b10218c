import { type ReactNode, useId } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectChange } from '#core/api/edit.ts';
import { describeRef } from '#core/object/identity.ts';
import { openReview } from '#web/shared/editing/open-review.tsx';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import styles from './actions.module.css';

export interface ActionProps {
  context: string;
  objectRef: ObjectRef;
  onClose: () => void;
}

/** A way on from the form to the review. */
export interface Step {
  label: string;
  /** Absent while the form gives none. */
  change?: ObjectChange;
  /** For a change to another object than the form's. */
  elsewhere?: { title: string; objectRef: ObjectRef };
}

interface Props extends ActionProps {
  title: string;
  /** The last is the main one, which Enter takes. */
  steps: Step[];
  /** Why there are no children. Without either, the form is loading. */
  error: Error | null;
  children: ReactNode;
}

/** The form before a review. It writes nothing. */
export function ActionForm({ context, objectRef, onClose, title, steps, error, children }: Props): ReactNode {
  const form = useId();
  const review = ({ change, elsewhere }: Step): void => {
    if (!change) return;
    onClose();
    openReview({ context, objectRef, title, change, ...elsewhere });
  };
  const buttons = steps.map((step, index) => (
    <PermittedButton
      key={index}
      context={context}
      needs={[{ ...(step.elsewhere?.objectRef ?? objectRef), verb: 'patch' }]}
      aria-disabled={!step.change}
      {...(step === steps.at(-1) && { type: 'submit', form, variant: 'primary' })}
      onClick={(event) => {
        event.preventDefault();
        review(step);
      }}
    >
      {step.label}
    </PermittedButton>
  ));
  return (
    <Dialog
      title={`${title}: ${describeRef(objectRef)}`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          {buttons}
        </>
      }
    >
      <form id={form} className={styles.form} noValidate onSubmit={(event) => event.preventDefault()}>
        {children || (error ? <Notice tone="bad">{error.message}</Notice> : <LoadingState />)}
      </form>
    </Dialog>
  );
}

/** For the first field, which appears only once the dialog has loaded. Typing then replaces its value. */
export const focusAndSelect = (input: HTMLInputElement | null): void => {
  input?.focus();
  input?.select();
};
