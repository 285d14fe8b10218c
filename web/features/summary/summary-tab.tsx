import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { Summary } from '#core/api/summary.ts';
import { useSummary, useUsage } from '#web/api/summary.ts';
import { Notice } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { Containers } from './containers.tsx';
import { Conditions, Facts } from './facts.tsx';
import type { Place } from './parts.tsx';
import { Pods } from './pods.tsx';
import { RecentEvents } from './recent-events.tsx';
import styles from './summary.module.css';
import { Verdict } from './verdict.tsx';

export function SummaryTab({ context, objectRef, view }: Place & { view: ObjectView }): ReactNode {
  const { data, error, refetch } = useSummary(context, objectRef, view);
  if (!data) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  return (
    <div className={styles.page}>
      {error ? (
        <Notice tone="warn" title="Its health is not known now, and what follows may be out of date.">
          {error.message}
        </Notice>
      ) : (
        <Verdict context={context} objectRef={objectRef} summary={data} />
      )}
      <Details context={context} objectRef={objectRef} summary={data} createdAt={view.createdAt} />
    </div>
  );
}

const isPod = ({ kind }: ObjectRef): boolean => kind === 'Pod';

function Details({
  summary,
  createdAt,
  ...place
}: Place & { summary: Summary; createdAt?: string }): ReactNode {
  const usage = useUsage(place.context, place.objectRef, summary);
  return (
    <>
      <Facts {...place} facts={summary.facts} createdAt={createdAt} />
      {!isPod(place.objectRef) && <Pods {...place} pods={summary.pods} usage={usage} />}
      <Containers {...place} containers={summary.containers} usage={usage} pods={summary.pods.total} />
      <RecentEvents {...place} events={summary.events} pods={summary.pods.total} />
      <Conditions {...place} conditions={summary.conditions} />
    </>
  );
}
