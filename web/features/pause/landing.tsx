import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { Landing as Verdict, SwitchView } from '#core/api/pause.ts';
import { FOR_TEAM } from '#web/api/base.ts';
import { pageUrl } from '#web/api/links.ts';
import { useResumePreview } from '#web/api/pause.ts';
import { Badge } from '#web/ui/badge.tsx';
import type { Tone } from '#web/ui/tone.ts';
import { ManualChanges } from './manual-changes.tsx';
import styles from './reconciler-line.module.css';

/** Often enough to see a merge soon after its reconciler has. */
const REVIEW_AGAIN_MS = 15_000;

const STATES: Record<Verdict['state'], { text: string; tone: Tone }> = {
  waiting: { text: 'Not merged yet', tone: 'neutral' },
  differs: { text: 'Another value landed', tone: 'bad' },
  blocked: { text: 'Stays paused', tone: 'warn' },
  unread: { text: 'Source not read', tone: 'warn' },
  landed: { text: 'Landed', tone: 'good' },
};

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: SwitchView;
}

function Progress({ state, message, changes }: Verdict): ReactNode {
  const { text, tone } = STATES[state];
  const line = (
    <>
      <Badge tone={tone}>{text}</Badge> {message}
    </>
  );
  if (changes.length === 0) return <p>{line}</p>;
  return (
    <details>
      <summary>{line}</summary>
      <div className={styles.reverts}>
        <p>If you resume by hand:</p>
        <ManualChanges changes={changes} />
      </div>
    </details>
  );
}

/** A pause that ends once its fix has landed: what must run for that, and what it still waits for. */
export function Landing({ context, objectRef, view }: Props): ReactNode {
  const { data, error } = useResumePreview(context, objectRef, view.id, REVIEW_AGAIN_MS);
  return (
    <>
      <p>
        <b>Resumes once its fix is merged</b>, if{' '}
        {FOR_TEAM ? 'a CronJob' : 'its author’s Kadastre is running, or something'} runs{' '}
        <code>kadastre resume --expired</code>, with the repository connected.
        {FOR_TEAM && ' This server does not end it.'}
      </p>
      {error ? (
        <p className={styles.warning}>Whether the fix has landed is unknown. {error.message}</p>
      ) : (
        data?.landing && <Progress {...data.landing} />
      )}
    </>
  );
}

/** Such a pause ends with nobody's click, so one that ends before the user's eyes is told. */
export function WaitEnded({
  context,
  objectRef,
  switches,
}: Omit<Props, 'view'> & { switches: SwitchView[] }): ReactNode {
  const [awaited, setAwaited] = useState<string>();
  const waiting = switches.find(({ pause }) => pause?.untilLanded)?.id;
  const now = switches.find(({ id }) => id === awaited);
  // A pause that no longer waits, or a later one, is not the one that was watched.
  const next = waiting ?? (now?.pause && !now.pause.resuming ? undefined : awaited);
  if (next !== awaited) setAwaited(next);
  if (!now || now.pause) return null;
  return (
    <output>
      <Badge tone="good">Resumed</Badge> The pause of {now.subject} has ended.{' '}
      <Link to={pageUrl(context, 'handover', objectRef.namespace)}>Write the handover</Link>
    </output>
  );
}
