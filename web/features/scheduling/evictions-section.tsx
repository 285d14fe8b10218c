import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Taint } from '#core/api/scheduling.ts';
import { runningOnSelector } from '#core/object/selectors.ts';
import { describeDelay, type Eviction, evictionsOf } from '#core/scheduling/evictions.ts';
import { describeTaint, describeToleration } from '#core/scheduling/taints.ts';
import { countOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';
import { objectUrl } from '#web/api/links.ts';
import { useLiveList } from '#web/api/live-list.ts';
import { useRefresh } from '#web/api/use-refresh.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { Rule } from './rule.tsx';
import styles from './scheduling.module.css';

interface Props {
  context: string;
  node: string;
  before: Taint[];
  after: Taint[];
}

function When({ clock, seconds }: Eviction): ReactNode {
  if (clock === 'stops') return <Badge tone="good">Called off</Badge>;
  if (clock === 'running') return <Badge tone="warn">Already counting down</Badge>;
  return <Badge tone={seconds > 0 ? 'warn' : 'bad'}>Evicted {describeDelay(seconds)}</Badge>;
}

function aftermath(controller: string | undefined): string {
  if (controller === undefined) return 'It has no controller: nothing will replace it.';
  return controller === 'Node'
    ? 'A static Pod: the kubelet keeps it running.'
    : `Its ${controller} may replace it.`;
}

export function EvictionsSection({ context, node, before, after }: Props): ReactNode {
  const live = useLiveList({
    context,
    apiVersion: 'v1',
    kind: 'Pod',
    fieldSelector: runningOnSelector(node),
  });
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['node-pods', context, node],
    queryFn: ({ signal }) => call(context, 'GET /scheduling/pods', { query: { node }, signal }),
  });
  useRefresh(live.state === 'live' ? live.rows : undefined, isFetching, refetch);
  if (!data)
    return error ? (
      <FailureState error={error} onRetry={refetch} clusterWide />
    ) : (
      <LoadingState label="Reading the Pods…" />
    );

  const evictions = evictionsOf(data.pods, before, after);
  const going = evictions.filter(({ clock }) => clock !== 'stops').length;
  const trouble = error ?? live.error;
  return (
    <section className={styles.section} aria-label="Evictions">
      <header>
        <h2 aria-live="polite">
          {data.pods.length === 0
            ? 'No Pod runs here'
            : `These taints evict ${going || 'none'} of the ${countOf(data.pods.length, 'Pod')} here`}
        </h2>
      </header>
      {trouble && (
        <Notice tone="warn" title="This may be out of date.">
          {trouble.message}
        </Notice>
      )}
      {evictions.length > 0 && (
        <table className={styles.table}>
          <thead>
            <tr>
              <th>When</th>
              <th>Pod</th>
              <th>Why</th>
            </tr>
          </thead>
          <tbody>
            {evictions.map((eviction) => {
              const { pod, taint, toleration, clock } = eviction;
              const { namespace, name } = pod;
              return (
                <tr key={`${namespace}/${name}`}>
                  <td>
                    <When {...eviction} />
                  </td>
                  <td>
                    <Link
                      to={objectUrl(
                        context,
                        { apiVersion: 'v1', kind: 'Pod', namespace, name },
                        'scheduling',
                      )}
                    >
                      {namespace}/{name}
                    </Link>
                  </td>
                  <td>
                    <Rule text={describeTaint(taint)} />{' '}
                    {toleration ? 'is tolerated by ' : 'is not tolerated'}
                    {toleration && <Rule text={describeToleration(toleration)} />}
                    {clock !== 'stops' && <p className={styles.muted}>{aftermath(pod.controller)}</p>}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      <p className={styles.muted}>
        Only the effect NoExecute evicts, and it ignores disruption budgets. The others act on new Pods alone.
      </p>
    </section>
  );
}
