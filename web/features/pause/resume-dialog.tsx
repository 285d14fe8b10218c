import { type ReactNode, useRef, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ResumePreview, SwitchView } from '#core/api/pause.ts';
import { shortPath } from '#core/fields/path.ts';
import { describeRef } from '#core/object/identity.ts';
import { rightsToFlip, useRelease } from '#web/api/pause.ts';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WriteDialog } from '#web/shared/rights/write-dialog.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { resumeLabel } from '#web/shared/pausing/labels.ts';
import { sideEffectsOf, useSideEffects } from '#web/shared/pausing/use-side-effects.tsx';
import { ManualChanges } from './manual-changes.tsx';

interface Props {
  context: string;
  objectRef: ObjectRef;
  views: SwitchView[];
  preview: ResumePreview;
  onResume: (accept: string[]) => Promise<unknown>;
  onClose: () => void;
}

export function ResumeDialog({ context, objectRef, views, preview, onResume, onClose }: Props): ReactNode {
  const { changes, caughtUp, warnings } = preview;
  const rights = rightsToFlip(context, views);
  const release = useRelease(context, objectRef);
  const [releasing, setReleasing] = useState(false);
  const released = useRef(false);
  const { shown, learnFrom } = useSideEffects(preview.sideEffects);
  async function releaseAndResume(): Promise<void> {
    if (releasing && !released.current) {
      await release(caughtUp, shown);
      released.current = true;
    }
    await onResume(shown);
  }
  const { mutate, isPending, error } = useWrite({
    action: `resume ${describeRef(objectRef)} in ${context}`,
    send: () => learnFrom(releaseAndResume()),
    onSuccess: onClose,
    showsFailure: () => true,
  });

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        {...rights}
        variant="primary"
        busy={isPending}
        action={resumeLabel(views)}
        onWrite={mutate}
      >
        Resume{shown.length > 0 && ' anyway'}
      </WriteButton>
    </>
  );
  return (
    <WriteDialog context={rights.context} title={resumeLabel(views)} actions={actions} onClose={onClose}>
      <p>
        <strong>{describeRef(objectRef)}</strong>
        {changes.length > 0 && ' has manual changes. After the resume:'}
      </p>
      <ManualChanges changes={changes} />
      {changes.some(({ forecast }) => forecast.when === 'interval') && (
        <p>Do not count on that time: a resume can start the next run at once.</p>
      )}
      <Warnings of={[...shown, ...warnings]} />
      {caughtUp.length > 0 && (
        <Checkbox checked={releasing} onChange={setReleasing}>
          Git has caught up: also release Kadastre’s claim on{' '}
          <code>{caughtUp.map(({ path }) => shortPath(path)).join(', ')}</code>
        </Checkbox>
      )}
      {error && !sideEffectsOf(error) && <Notice tone="bad">{error.message}</Notice>}
    </WriteDialog>
  );
}
