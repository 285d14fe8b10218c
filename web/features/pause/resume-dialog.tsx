import { type ReactNode, useRef, useState } from 'react';
import type { CommitTarget } from '#core/api/commit.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { shortPath } from '#core/fields/path.ts';
import { summariseReverts } from '#core/forecast/resumption.ts';
import { describeRef } from '#core/object/identity.ts';
import { resumptionOf, rightsToFlip, type Shown, useRelease } from '#web/api/pause.ts';
import { useIsSourceRead } from '#web/api/source.ts';
import { CommitButton } from '#web/shared/commit/open-commit.tsx';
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
  preview: Shown;
  /** It replaces one that was agreed to, and has more at risk. */
  isNew?: boolean;
  onResume: (reviewed: string[] | undefined, accept: string[]) => Promise<unknown>;
  onClose: () => void;
}

/** The objects of this context that have a change which their source lacks. */
function objectsToCommit({ changes }: Shown): CommitTarget[] {
  const lacking = changes.filter(({ context, forecast }) => !context && !forecast.inSource);
  return [...new Map(lacking.map(({ ref }) => [describeRef(ref), { ref }])).values()];
}

export function ResumeDialog(props: Props): ReactNode {
  const { context, objectRef, views, preview, isNew, onResume, onClose } = props;
  const { changes, recreates, incoming, risks, warnings } = preview;
  const caughtUp = preview.caughtUp.filter(({ atResume }) => !atResume);
  const handedBack = new Set(
    preview.caughtUp.flatMap(({ path, atResume }) => (atResume ? [shortPath(path)] : [])),
  );
  const summary = summariseReverts(preview);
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
    await onResume(risks, shown);
  }
  const { mutate, isPending, error } = useWrite({
    action: `resume ${describeRef(objectRef)} in ${context}`,
    send: () => learnFrom(releaseAndResume()),
    onSuccess: onClose,
    showsFailure: () => true,
  });

  const objects = objectsToCommit(preview);
  const canCommit = useIsSourceRead(context, objects[0]?.ref ?? objectRef) && objects.length > 0;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {canCommit && <CommitButton disabled={isPending} fix={{ context, objects }} onOpen={onClose} />}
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
      {isNew && (
        <Notice tone="warn">
          Not resumed: the cluster changed, and more is at risk than was shown. Look again.
        </Notice>
      )}
      <p>
        {summary && 'If you resume '}
        <strong>{describeRef(objectRef)}</strong>
        {summary && `, ${summary}.`}
      </p>
      <ManualChanges changes={changes} recreates={recreates} incoming={incoming} />
      {changes.some(({ forecast }) => forecast.when === 'interval') && (
        <p>A resume can start the next run at once, so this may take only seconds.</p>
      )}
      <Warnings of={[...shown, ...warnings]} />
      {handedBack.size > 0 && (
        <p>
          The source has <code>{[...handedBack].join(', ')}</code> too, so the resume hands Kadastre’s claim
          back. No value changes.
        </p>
      )}
      {caughtUp.length > 0 && (
        <Checkbox checked={releasing} onChange={setReleasing}>
          The source has caught up: also release Kadastre’s claim on{' '}
          <code>{caughtUp.map(({ path }) => shortPath(path)).join(', ')}</code>
        </Checkbox>
      )}
      {error && !sideEffectsOf(error) && !resumptionOf(error) && <Notice tone="bad">{error.message}</Notice>}
    </WriteDialog>
  );
}
