import { useQuery } from '@tanstack/react-query';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { eventSelector } from '#core/object/selectors.ts';
import { call } from '#web/api/call.ts';
import { useLiveList } from '#web/api/live-list.ts';
import { useRefresh } from '#web/api/use-refresh.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { Time } from '#web/ui/time.tsx';
import styles from './events-tab.module.css';

export function EventsTab({
  context,
  objectRef,
  view: { uid },
}: {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}): ReactNode {
  // The live list says when to read. Its own cells round times too coarsely to order events by.
  const live = useLiveList({
    context,
    apiVersion: 'v1',
    kind: 'Event',
    namespace: objectRef.namespace,
    fieldSelector: eventSelector(objectRef, uid),
  });
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['events', context, uid],
    queryFn: ({ signal }) => call(context, 'GET /object/events', { query: { ...objectRef, uid }, signal }),
  });
  useRefresh(live.state === 'live' ? live.rows : undefined, isFetching, refetch);

  if (!data) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  const trouble = error ?? live.error;
  return (
    <>
      {trouble && (
        <Notice banner tone="warn" title="New events may be missing.">
          {trouble.message}
        </Notice>
      )}
      {data.events.length === 0 ? (
        <EmptyState icon={History} title="No recent events">
          A cluster usually keeps events for an hour. New ones appear here as they happen.
        </EmptyState>
      ) : (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must reach it to scroll it.
        <section className={styles.scroll} tabIndex={0} aria-label="Events">
          <table className={styles.events}>
            <thead>
              <tr>
                <th>Last seen</th>
                <th>Reason</th>
                <th>Message</th>
                <th>From</th>
                <th>Count</th>
              </tr>
            </thead>
            <tbody>
              {data.events.map((event) => (
                <tr key={event.uid}>
                  <td className={styles.quiet}>
                    <Time value={event.lastSeen} />
                  </td>
                  <td className={styles.reason}>
                    {event.reason} {event.warning && <Badge tone="warn">Warning</Badge>}
                  </td>
                  <td className={styles.message}>{event.message}</td>
                  <td className={styles.source}>{event.source}</td>
                  <td className={styles.quiet}>{event.count}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  );
}
