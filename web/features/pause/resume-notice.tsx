import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { revertsOf, summariseReverts } from '#core/forecast/resumption.ts';
import { useResumePreview } from '#web/api/pause.ts';
import { Warnings } from '#web/ui/notice.tsx';
import { toast } from '#web/ui/toast.tsx';
import { ManualChanges } from './manual-changes.tsx';
import styles from './reconciler-line.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: SwitchView;
  until: string;
}

/** Nobody is asked when a timed pause ends, so what that will revert is shown while it runs, and told as it ends. */
export function ResumeNotice({ context, objectRef, view, until }: Props): ReactNode {
  const { data, error } = useResumePreview(context, objectRef, view.id);
  const summary = data && data.lifts.length > 0 ? summariseReverts(data) : undefined;
  const tell = useEffectEvent(() => {
    if (summary && Date.parse(until) <= Date.now())
      toast(
        `The pause of ${view.subject} in ${context} is past its end. With its resume, ${summary}.`,
        'warn',
      );
  });
  useEffect(() => () => tell(), []);

  if (error) return <p className={styles.warning}>What its end will revert is unknown. {error.message}</p>;
  if (!data || data.risks.length === 0) return null;
  return (
    <details>
      <summary className={styles.warning}>
        When it ends, {summary ?? 'changes may be reverted unseen'}.
      </summary>
      <div className={styles.reverts}>
        <ManualChanges {...revertsOf(data)} />
        {data.unread.length > 0 && <Warnings of={data.warnings} />}
      </div>
    </details>
  );
}
