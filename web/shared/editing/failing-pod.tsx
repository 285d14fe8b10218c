import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { FailingPod } from '#core/api/rollout.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { openUrl } from '#web/api/links.ts';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Time } from '#web/ui/time.tsx';
import { toast } from '#web/ui/toast.tsx';
import styles from './rollout.module.css';

interface Props {
  context: string;
  pod: FailingPod;
  open: boolean;
}

function Stranded({ context, podRef, uid }: { context: string; podRef: ObjectRef; uid: string }): ReactNode {
  const name = describeRef(podRef);
  // The uid that was asked about: a StatefulSet gives the next Pod the same name.
  const [asked, ask] = useState<string>();
  const remove = useWrite({
    action: `delete ${name} from ${context}`,
    send: (agreed: string) => call(context, 'POST /object/delete', { query: podRef, body: { uid: agreed } }),
    announce: () => toast(`${name} is being deleted from ${context}.`),
  });
  return (
    <Notice tone="warn" title="Kubernetes will not replace this Pod.">
      It has an earlier template, and the StatefulSet waits for it to be ready first.
      <p>
        <PermittedButton
          context={context}
          needs={[{ ...podRef, verb: 'delete' }]}
          size="small"
          busy={remove.isPending}
          onClick={() => ask(uid)}
        >
          Delete {podRef.name}…
        </PermittedButton>
      </p>
      {asked && (
        <ConfirmDialog
          title={`Delete ${name} from ${context}?`}
          risky={`Delete from ${context}`}
          onClose={() => ask(undefined)}
          onConfirm={() => {
            ask(undefined);
            remove.mutate(asked);
          }}
        >
          The StatefulSet makes it again from the current template, with the same persistent volumes.
        </ConfirmDialog>
      )}
    </Notice>
  );
}

export function FailingPodCard({ context, pod, open }: Props): ReactNode {
  const { ref, reason, message, container, stranded, events, log } = pod;
  return (
    <details className={styles.pod} open={open}>
      <summary>
        {ref.name} <Badge tone="bad">{reason}</Badge>
      </summary>
      {stranded && <Stranded context={context} podRef={ref} uid={stranded.uid} />}
      <p>
        {container && <strong>{container}: </strong>}
        {message} <Link to={openUrl(context, ref)}>Open the Pod</Link>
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
