import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { describeRef } from '#core/object/identity.ts';
import { objectUrl } from '#web/api/links.ts';
import {
  previewResume,
  resumptionOf,
  rightsToFlip,
  type Shown,
  unforeseen,
  useFlip,
} from '#web/api/pause.ts';
import { useConfirmation } from '#web/shared/rights/use-confirmation.tsx';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { resumeLabel } from '#web/shared/pausing/labels.ts';
import { toast } from '#web/ui/toast.tsx';
import { ResumeDialog } from './resume-dialog.tsx';
import { toastFlip } from './toast-flip.ts';

interface Asked {
  /** The pauses that will be lifted. */
  views: SwitchView[];
  /** Absent to lift all that were made for this object. */
  id?: string;
  /** Asks even where there is nothing to tell. */
  askFirst?: boolean;
}

export interface Resuming {
  start: (asked: Asked) => void;
  isPending: boolean;
  /** Must be rendered. */
  dialogs: ReactNode;
}

/** Resumes at once where there is nothing to tell, and otherwise tells it first. */
export function useResume(context: string, objectRef: ObjectRef): Resuming {
  const flip = useFlip(context, objectRef);
  const { confirm, dialog } = useConfirmation(context);
  const canAsk = useRef(false);
  const [reading, setReading] = useState(false);
  const [telling, setTelling] = useState<Asked & { preview: Shown; isNew?: boolean }>();
  const resume = ({ views, id }: Asked, reviewed?: string[], accept?: string[]): Promise<void> =>
    flip({ verb: 'resume', switch: id, reviewed, accept }).then((reply) => {
      // A switch that other objects still need stays on, and a warning says so.
      const lifted = views.filter((view) => !reply.switches.some((now) => now.id === view.id && now.pause));
      toastFlip('Lifted the pause of', context, lifted, reply);
    });
  const write = useWrite({
    action: `resume ${describeRef(objectRef)} in ${context}`,
    send: (asked: Asked) =>
      resume(asked, []).catch((error: unknown) => {
        const preview = resumptionOf(error);
        if (!preview || !canAsk.current) throw error;
        setTelling({ ...asked, preview, isNew: true });
      }),
  });
  const isPending = reading || write.isPending;
  useEffect(() => {
    canAsk.current = true;
    return () => void (canAsk.current = false);
  }, []);

  async function start({ views, id, askFirst }: Asked): Promise<void> {
    if (isPending) return;
    setReading(true);
    const preview = await previewResume(context, objectRef, id).catch(unforeseen);
    setReading(false);
    if (!canAsk.current) {
      const text = `${describeRef(objectRef)} in ${context} was not resumed: you left while it was being checked.`;
      return toast(text, 'bad', { label: 'Go back', to: objectUrl(context, objectRef) });
    }
    const { changes, recreates, caughtUp, warnings, sideEffects, incoming } = preview;
    const elsewhere = rightsToFlip(context, views).context !== context;
    if (
      askFirst ||
      elsewhere ||
      sideEffects ||
      incoming ||
      changes.length + recreates.length + caughtUp.length + warnings.length > 0
    )
      setTelling({ views, id, preview });
    else confirm(`${resumeLabel(views)} (${describeRef(objectRef)})`, () => write.mutate({ views, id }));
  }

  return {
    start: (asked) => void start(asked),
    isPending,
    dialogs: telling ? (
      <ResumeDialog
        context={context}
        objectRef={objectRef}
        views={telling.views}
        preview={telling.preview}
        isNew={telling.isNew}
        onResume={(reviewed, accept) =>
          resume(telling, reviewed, accept).catch((error: unknown) => {
            const preview = resumptionOf(error);
            if (preview) setTelling((open) => open && { ...open, preview, isNew: true });
            throw error;
          })
        }
        onClose={() => setTelling(undefined)}
      />
    ) : (
      dialog
    ),
  };
}
