import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { rightsToFlip, useReconcilers } from '#web/api/pause.ts';
import { PermittedButton } from '#web/rights/write-button.tsx';
import { ownPauses, resumeLabel } from './labels.ts';
import { useResume } from './use-resume.tsx';

/** Lifts the pauses of an object, wherever the object is shown. It fits in a row. */
export function ResumeButton({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const views = ownPauses(useReconcilers(context, objectRef).data?.switches ?? []);
  const { start, isPending, dialogs } = useResume(context, objectRef);
  return (
    <>
      <PermittedButton
        {...rightsToFlip(context, views)}
        size="small"
        aria-label={`Resume ${objectRef.name}`}
        hint={views.length > 0 && resumeLabel(views)}
        aria-disabled={isPending}
        onClick={() => start({ views })}
      >
        <Play />
        Resume
      </PermittedButton>
      {dialogs}
    </>
  );
}
