import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { PodLine, Summary } from '#core/api/summary.ts';
import { needsAttention } from '#core/health/diagnosis.ts';
import { countOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';
import { FailingPodCard } from '#web/shared/editing/failing-pod.tsx';
import { NextSteps } from '#web/shared/health/next-steps.tsx';
import { HEALTH_TONES } from '#web/ui/health-badge.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Time } from '#web/ui/time.tsx';
import type { Place } from './parts.tsx';
import styles from './summary.module.css';

/** The end of a failing Pod's log, and its events. They are read again when it fails anew. */
function Evidence({ context, pod, open }: { context: string; pod: PodLine; open: boolean }): ReactNode {
  const { ref, uid, restarts, health, stranded } = pod;
  const { data } = useQuery({
    queryKey: ['failing-pod', context, uid, restarts, health.reason],
    queryFn: ({ signal }) => call(context, 'GET /object/rollout', { query: ref, signal }),
    placeholderData: (earlier) => earlier,
    gcTime: 0,
  });
  const failing = data?.failing.pods[0];
  if (!failing || !(failing.log.text || stranded)) return null;
  return (
    <FailingPodCard
      context={context}
      pod={{ ...failing, stranded: stranded ? { uid } : undefined }}
      open={open}
    />
  );
}

export function Verdict({ context, objectRef, summary }: Place & { summary: Summary }): ReactNode {
  const { health, affected, pods } = summary;
  const { state, label, message, since, steps = [] } = health;
  const troubled = needsAttention(health);
  const unseen = !troubled && pods.problem;
  const worst = troubled ? pods.items.find((pod) => needsAttention(pod.health)) : undefined;
  return (
    <section className={styles.section} aria-label="Health">
      <Notice
        tone={unseen ? 'neutral' : HEALTH_TONES[state]}
        title={`${label}${unseen ? ', by its own status' : ''}.`}
      >
        {message} {unseen && 'Its Pods were not read, and one may be failing.'}
        {troubled && (
          <span className={styles.muted}>
            {affected &&
              objectRef.kind !== 'Pod' &&
              `${affected.affected} of ${countOf(affected.total, 'Pod')}. `}
            {since && (
              <>
                It began <Time value={since} />.
              </>
            )}
          </span>
        )}
        {steps.length > 0 && (
          <div className={styles.steps}>
            <NextSteps context={context} steps={steps} />
          </div>
        )}
      </Notice>
      {worst && <Evidence key={worst.uid} context={context} pod={worst} open={worst.stranded} />}
    </section>
  );
}
