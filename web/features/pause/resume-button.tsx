import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { WritesTo } from '#web/shared/rights/write-dialog.tsx';
import { toast, toastFailure } from '#web/ui/toast.tsx';
import { useResume } from './use-resume.tsx';

interface Props {
  context: string;
  /** The object that carries the switch. */
  objectRef: ObjectRef;
  switchId: string;
}

/** Lifts one pause. It fits in a row, and reads the object only on a click, so a page can have many. */
export function ResumeButton({ context, objectRef, switchId: id }: Props): ReactNode {
  const { start, isPending, dialogs } = useResume(context, objectRef);
  const reading = useMutation({
    mutationFn: () => call(context, 'GET /object/reconcilers', { query: objectRef }),
    onSuccess({ switches }) {
      const views = switches.filter((view) => view.id === id && view.pause);
      if (views.length > 0) start({ views, id });
      else toast(`${describeRef(objectRef)} no longer has this pause.`, 'neutral');
    },
    onError: toastFailure,
  });
  return (
    <>
      <PermittedButton
        context={context}
        needs={[{ ...objectRef, verb: 'patch' }]}
        size="small"
        hint={<WritesTo context={context} />}
        aria-label={`Resume ${objectRef.name}`}
        aria-disabled={isPending || reading.isPending}
        onClick={() => reading.mutate()}
      >
        <Play />
        Resume
      </PermittedButton>
      {dialogs}
    </>
  );
}
