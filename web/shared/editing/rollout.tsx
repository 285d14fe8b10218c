import { useQuery } from '@tanstack/react-query';
import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { RolloutView } from '#core/api/rollout.ts';
import { call } from '#web/api/call.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import type { Tone } from '#web/ui/tone.ts';
import { FailingPodCard } from './failing-pod.tsx';
import styles from './rollout.module.css';

/** It goes on after success, since a Pod may crash a little after it is ready. */
const POLL_MS = 1500;

interface Props {
  context: string;
  objectRef: ObjectRef;
  onUndo: () => void;
}

function headline({ readiness: { state }, held, counts, failing }: RolloutView): {
  title: string;
  tone: Tone;
} {
  if (failing.total > 0)
    return {
      title: failing.total === 1 ? '1 Pod is failing.' : `${failing.total} Pods are failing.`,
      tone: 'bad',
    };
  if (state === 'failed') return { title: 'Failed.', tone: 'bad' };
  if (state === 'terminating') return { title: 'Terminating.', tone: 'warn' };
  if (held) return { title: 'Not rolled out.', tone: 'warn' };
  if (state === 'ready') return { title: counts ? 'Rolled out.' : 'Up to date.', tone: 'good' };
  return { title: counts ? 'Rolling out.' : 'In progress.', tone: 'neutral' };
}

/** What became of a write. It is empty for an object that has no readiness to report. */
export function Rollout({ context, objectRef, onUndo }: Props): ReactNode {
  const { data, error } = useQuery({
    // Not under the object's key: each change of its status would cancel the read in flight.
    queryKey: ['rollout', context, objectRef],
    queryFn: ({ signal }) => call(context, 'GET /object/rollout', { query: objectRef, signal }),
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  if (error) {
    return (
      <Notice tone="warn" title="The rollout cannot be followed.">
        {error.message}
      </Notice>
    );
  }
  if (!data?.readiness.message) return null;

  const { readiness, counts, failing } = data;
  const { title, tone } = headline(data);
  // Undo is no cure for a Pod that does not have the edit.
  const isStuck = failing.pods.length > 0 && failing.pods.every(({ stranded }) => stranded);
  const undo = tone === 'bad' && !isStuck && (
    <PermittedButton
      context={context}
      needs={[{ ...objectRef, verb: 'patch' }]}
      size="small"
      onClick={onUndo}
    >
      <Undo2 />
      Undo
    </PermittedButton>
  );
  return (
    <section aria-label="Rollout" className={styles.rollout}>
      <Notice tone={tone} title={title} action={undo}>
        {readiness.message}
      </Notice>
      {counts && readiness.state !== 'ready' && (
        <label className={styles.progress}>
          <progress value={counts.updated} max={counts.wanted} />
          {counts.updated} of {counts.wanted} updated, {counts.available} available
        </label>
      )}
      {failing.problem && <p className={styles.muted}>{failing.problem}</p>}
      {failing.pods.map((pod, index) => (
        <FailingPodCard key={pod.ref.name} context={context} pod={pod} open={index === 0} />
      ))}
      {failing.total > failing.pods.length && (
        <p className={styles.muted}>And {failing.total - failing.pods.length} more.</p>
      )}
    </section>
  );
}
