import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { shortPath } from '#core/fields/path.ts';
import { describeRef } from '#core/object/identity.ts';
import { useRelease, useResumePreview } from '#web/api/pause.ts';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { WriteButton } from '#web/shared/rights/write-button.tsx';
import { WritesTo } from '#web/shared/rights/write-dialog.tsx';
import { toast } from '#web/ui/toast.tsx';
import styles from './reconciler-line.module.css';

/** A claim that outlives its hotfix would keep the field in place when Git later drops it. */
export function CaughtUp({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const fields = useResumePreview(context, objectRef).data?.caughtUp ?? [];
  const { mutate, isPending } = useWrite({
    action: `release the claim on ${describeRef(objectRef)} in ${context}`,
    send: useRelease(context, objectRef),
    announce: () => toast(`Released the claim in ${context}.`),
  });
  if (fields.length === 0) return null;
  return (
    <p className={styles.row}>
      <span>
        Git has caught up with <code>{fields.map(({ path }) => shortPath(path)).join(', ')}</code>.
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
        onWrite={() => mutate(fields)}
      >
        Release Kadastre’s claim
      </WriteButton>
    </p>
  );
}
