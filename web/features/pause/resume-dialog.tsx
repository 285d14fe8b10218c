import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ResumePreview, SwitchView } from '#core/api/pause.ts';
import { shortPath } from '#core/fields/path.ts';
import { rightsToFlip, useRelease } from '#web/api/pause.ts';
import { WriteButton } from '#web/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { resumeLabel } from './labels.ts';
import { ManualChanges } from './manual-changes.tsx';

interface Props {
  context: string;
  objectRef: ObjectRef;
  views: SwitchView[];
  preview: ResumePreview;
  onResume: () => Promise<unknown>;
  onClose: () => void;
}

export function ResumeDialog({ context, objectRef, views, preview, onResume, onClose }: Props): ReactNode {
  const { changes, caughtUp, warnings } = preview;
  const release = useRelease(context, objectRef);
  const [releasing, setReleasing] = useState(false);
  const { mutate, isPending, error } = useMutation({
    async mutationFn() {
      if (releasing && !release.isSuccess) await release.mutateAsync(caughtUp);
      await onResume();
    },
    onSuccess: onClose,
  });

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <WriteButton
        {...rightsToFlip(context, views)}
        variant="primary"
        busy={isPending}
        action={resumeLabel(views)}
        onWrite={mutate}
      >
        Resume
      </WriteButton>
    </>
  );
  return (
    <Dialog title={resumeLabel(views)} actions={actions} onClose={onClose}>
      <Warnings of={warnings} />
      {changes.length > 0 && <p>After the resume, these manual changes to {objectRef.name}:</p>}
      <ManualChanges changes={changes} />
      {caughtUp.length > 0 && (
        <Checkbox checked={releasing} onChange={setReleasing}>
          Git has caught up: also release Kadastre’s claim on{' '}
          <code>{caughtUp.map(({ path }) => shortPath(path)).join(', ')}</code>
        </Checkbox>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
    </Dialog>
  );
}
