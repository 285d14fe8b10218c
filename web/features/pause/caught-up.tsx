import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { shortPath } from '#core/fields/path.ts';
import { describeRef } from '#core/object/identity.ts';
import { useCaughtUp, useRelease } from '#web/api/pause.ts';
import { useAskingWrite } from '#web/shared/pausing/use-side-effects.tsx';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WritesTo } from '#web/shared/rights/write-dialog.tsx';
import { toast } from '#web/ui/toast.tsx';
import styles from './reconciler-line.module.css';

/** A claim that outlives its hotfix would keep the field in place when Git later drops it. */
export function CaughtUp({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const fields = useCaughtUp(context, objectRef);
  const release = useRelease(context, objectRef);
  const { mutate, isPending, question } = useAskingWrite({
    verb: 'Release',
    action: `release the claim on ${describeRef(objectRef)} in ${context}`,
    // Not the fields of the first try: it may have released some before it stopped to ask.
    send: (_: void, accept) => release(fields, accept),
    announce: () => toast(`Released the claim in ${context}.`),
  });
  if (fields.length === 0) return null;
  return (
    <p className={styles.row}>
      <span>
        The source has caught up with <code>{fields.map(({ path }) => shortPath(path)).join(', ')}</code>.
      </span>
      <WriteButton
        context={context}
        needs={[{ ...objectRef, verb: 'patch' }]}
        size="small"
        busy={isPending}
        hint={
          <>
            No value changes. <WritesTo context={context} />
          </>
        }
        action="Release Kadastre’s claim"
        onWrite={mutate}
      >
        Release Kadastre’s claim
      </WriteButton>
      {question}
    </p>
  );
}
