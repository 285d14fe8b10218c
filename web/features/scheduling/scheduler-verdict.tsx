import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { DraftFormProps } from '#core/draft/draft.ts';
import { countOf } from '#core/words.ts';
import { openUrl } from '#web/api/links.ts';
import { useSummary } from '#web/api/summary.ts';
import { Notice } from '#web/ui/notice.tsx';
import styles from './scheduling.module.css';

/** The scheduler weighs what the table of Nodes cannot, such as free CPU, so its word comes first. */
export function SchedulerVerdict({ context, objectRef, draft }: DraftFormProps): ReactNode {
  const { data, error } = useSummary(context, objectRef, draft.live, { rarely: true });
  const problem = error?.message ?? data?.pods.problem;
  if (problem) {
    return (
      <Notice tone="warn" title="What the scheduler says is not known.">
        {problem}
      </Notice>
    );
  }
  const isPod = objectRef.kind === 'Pod';
  return data?.unscheduled.map(({ pods, example, verdict, message }) => (
    <Notice
      key={verdict}
      tone="bad"
      title={`The scheduler has not placed ${isPod ? 'this Pod' : countOf(pods, 'Pod')}.`}
    >
      {verdict}{' '}
      {!isPod && <Link to={openUrl(context, example)}>{pods > 1 ? 'Open one of them' : 'Open the Pod'}</Link>}
      {message !== verdict && (
        <details className={styles.muted}>
          <summary>In its own words</summary>
          {message}
        </details>
      )}
    </Notice>
  ));
}
