import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { RepairRequest } from '#core/api/ownership.ts';
import { describeRef } from '#core/object/identity.ts';
import { useObject } from '#web/api/object.ts';
import { useOwnership } from '#web/api/ownership.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { toast } from '#web/ui/toast.tsx';
import { ACTIONS } from './actions.ts';
import { type Choice, firstChoice, RepairForm, requestOf, type Subject } from './repair-form.tsx';
import { RepairPreview } from './repair-preview.tsx';
import { useRepair } from './use-repair.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  /** What is already known. The user chooses the rest. */
  request: Partial<RepairRequest>;
  onClose: () => void;
  /** Called before `onClose` if the repair was made. */
  onRepaired?: () => void;
}

export function RepairDialog({ context, objectRef, request, onClose, onRepaired }: Props): ReactNode {
  const object = useObject(context, objectRef);
  const ownership = useOwnership(context, objectRef);
  // The choices and the uid are those of the first look.
  const [form, setForm] = useState<{ subject: Subject; choice: Choice }>();
  if (!form && object.data && ownership.data) {
    const subject = { view: object.data, ownership: ownership.data, request };
    setForm({ subject, choice: firstChoice(subject) });
  }
  const asked = form && requestOf(form.subject, form.choice);
  const { verb, done } = ACTIONS[form?.choice.action ?? request.action ?? 'release'];
  const { preview, write } = useRepair(context, objectRef, asked, {
    announce: ({ sideEffects }) =>
      sideEffects
        ? toast(`${done} in ${context}. ${sideEffects.join(' ')}`, 'warn')
        : toast(`${done} in ${context}. No value changed.`),
    onSuccess() {
      onRepaired?.();
      onClose();
    },
  });
  const error = form ? (preview.error ?? write.error) : (object.error ?? ownership.error);

  return (
    <WriteDialog
      context={context}
      title={`Repair ownership of ${describeRef(objectRef)}`}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <WriteButton
            variant="primary"
            context={context}
            needs={[{ ...objectRef, verb: 'patch' }]}
            action={`${verb} fields of ${describeRef(objectRef)}`}
            disabled={!preview.isSuccess}
            busy={write.isPending}
            onWrite={() => {
              if (asked && preview.data)
                write.mutate({ ...asked, expect: preview.data.id, accept: preview.data.sideEffects });
            }}
          >
            {verb}
            {preview.data?.sideEffects && ' anyway'}
          </WriteButton>
        </>
      }
    >
      {form && (
        <RepairForm
          {...form}
          onChange={(choice) => {
            if (write.error) write.reset();
            setForm({ ...form, choice });
          }}
        />
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {preview.isSuccess && <RepairPreview repair={preview.data} />}
      {!error && (!form || preview.isLoading) && <LoadingState label="Previewing…" />}
    </WriteDialog>
  );
}
