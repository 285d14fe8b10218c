import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { FailingPod } from '#core/api/rollout.ts';
import { objectUrl } from '#web/api/links.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Time } from '#web/ui/time.tsx';
import styles from './rollout.module.css';

interface Props {
  context: string;
  pod: FailingPod;
  open: boolean;
}

export function FailingPodCard({ context, pod, open }: Props): ReactNode {
  const { ref, reason, message, container, events, log } = pod;
  return (
    <details className={styles.pod} open={open}>
      <summary>
        {ref.name} <Badge tone="bad">{reason}</Badge>
      </summary>
      <p>
        {container && <strong>{container}: </strong>}
        {message} <Link to={objectUrl(context, ref)}>Open the Pod</Link>
      </p>
      <h3>{log.previous ? 'Log before the last restart' : 'Log'}</h3>
      {log.text ? (
        <pre>{log.text}</pre>
      ) : (
        <p className={styles.muted}>{log.problem ?? 'The log is empty.'}</p>
      )}
      <h3>Events</h3>
      {events.items.length === 0 && <p className={styles.muted}>{events.problem ?? 'None yet.'}</p>}
      {events.items.map((event) => (
        <p key={event.uid}>
          <strong className={event.warning ? styles.warning : undefined}>{event.reason}</strong>{' '}
          {event.message}{' '}
          <span className={styles.muted}>
            {event.count > 1 && `${event.count} times, `}
            <Time value={event.lastSeen} />
          </span>
        </p>
      ))}
    </details>
  );
}
