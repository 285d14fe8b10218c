import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Summary } from '#core/api/summary.ts';
import { nameOf } from '#core/object/identity.ts';
import { openUrl } from '#web/api/links.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Time } from '#web/ui/time.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { type Place, Section, Table } from './parts.tsx';
import styles from './summary.module.css';

const EVENTS_SHOWN = 6;

export function RecentEvents({
  context,
  objectRef,
  events,
  pods,
}: Place & { events: Summary['events']; pods: number }): ReactNode {
  const [shown, more] = useFirst(events.items, 'events', EVENTS_SHOWN);
  const notes = [
    events.pods < pods &&
      `Of its ${pods.toLocaleString('en')} Pods, the first ${events.pods} above were asked about.`,
    shown.length === 0 && 'None. A cluster usually keeps events for an hour.',
  ];
  return (
    <Section title="Recent events" note={events.problem ?? notes.filter(Boolean).join(' ')}>
      {shown.length > 0 && (
        <Table head={['Last seen', 'Reason', 'Message']}>
          {shown.map(({ uid, object, warning, reason, message, count, lastSeen }) => (
            <tr key={uid}>
              <td className={styles.muted}>
                <Time value={lastSeen} />
              </td>
              <td>
                {reason} {warning && <Badge tone="warn">Warning</Badge>}
              </td>
              <td className={styles.text}>
                {message}{' '}
                <span className={styles.muted}>
                  {count > 1 && `${count.toLocaleString('en')} times `}
                  {object.kind !== objectRef.kind && (
                    <Link to={openUrl(context, object)}>{nameOf(object)}</Link>
                  )}
                </span>
              </td>
            </tr>
          ))}
        </Table>
      )}
      {more}
    </Section>
  );
}
