import { Fragment, type ReactNode } from 'react';
import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import type { EntryRow, EventsRow } from '#core/timeline/shown/rows.ts';
import { spanOf, stampOf, writerName } from '#core/timeline/shown/words.ts';
import { countOf } from '#core/words.ts';
import { EntryChanges } from '#web/shared/timeline/entry-changes.tsx';
import { colourOf } from '#web/ui/owner-colour.ts';
import { useFirst } from '#web/ui/use-first.tsx';
import styles from './timeline.module.css';

const DEEDS: Partial<Record<TimelineEntry['event'], string>> = {
  created: 'created it',
  deleted: 'deleted it',
  paused: 'paused it',
  resumed: 'resumed it',
};

function Commit({ id, subject, url }: NonNullable<TimelineEntry['commit']>): ReactNode {
  const short = id.slice(0, 7);
  return (
    <>
      {url && /^https?:\/\//.test(url) ? (
        <a href={url} target="_blank" rel="noreferrer">
          {short}
        </a>
      ) : (
        short
      )}{' '}
      <bdi>{subject}</bdi>
    </>
  );
}

function factsOf({ entry, reverts }: EntryRow, now: number): ReactNode[] {
  const { event, user, reason, revision, commit, folded } = entry;
  return [
    DEEDS[event],
    user && <bdi>{user}</bdi>,
    reason && <bdi>“{reason}”</bdi>,
    reverts && !folded && `reverted ${writerName(reverts)}’s change of ${stampOf(reverts.time, now)}`,
    revision !== undefined && `revision ${revision}`,
    commit && <Commit {...commit} />,
    folded && countOf(folded, 'change'),
  ].filter(Boolean);
}

interface Props {
  row: EntryRow;
  now: number;
  /** Names the object, where the list has several. */
  subject?: ReactNode;
  actions?: ReactNode;
}

export function Entry({ row, now, subject, actions }: Props): ReactNode {
  const { entry } = row;
  const writer = writerName(entry);
  return (
    <>
      <time dateTime={entry.time} title={new Date(entry.time).toLocaleString()}>
        {spanOf(entry, now)}
      </time>
      <p className={styles.who}>
        {subject}
        <strong
          style={{ color: colourOf(entry.manager === undefined ? undefined : writer) }}
          title={entry.manager}
        >
          <bdi>{writer}</bdi>
        </strong>{' '}
        {factsOf(row, now).map((fact, index) => (
          <Fragment key={index}>
            {index > 0 && ' · '}
            {fact}
          </Fragment>
        ))}
      </p>
      <div className={styles.what}>
        {entry.note && <p>{entry.note}</p>}
        <EntryChanges changes={entry.changes} />
      </div>
      <div className={styles.actions}>{actions}</div>
    </>
  );
}

interface EventsProps {
  row: EventsRow;
  now: number;
  open: boolean;
  subjectOf?: (entry: TimelineEntry) => ReactNode;
}

export function Events({ row: { events }, now, open, subjectOf }: EventsProps): ReactNode {
  const [shown, more] = useFirst(events, 'events');
  const [newest] = events;
  return (
    newest && (
      <>
        <time dateTime={newest.time}>{spanOf({ from: events.at(-1)?.time, time: newest.time }, now)}</time>
        <details className={styles.events} open={open}>
          <summary>
            <strong>{countOf(events.length, 'event')}</strong> <span>{newest.note}</span>
          </summary>
          {shown.map((event) => (
            <p key={event.id}>
              {stampOf(event.time, now)} {subjectOf?.(event)}
              <bdi>{event.note}</bdi>
            </p>
          ))}
          {more}
        </details>
      </>
    )
  );
}

export function GapLine({ gap: { from, to }, now }: { gap: Gap; now: number }): ReactNode {
  return (
    <>
      <time dateTime={to} title={new Date(to).toLocaleString()}>
        {from ? spanOf({ from, time: to }, now) : `Until ${stampOf(to, now)}`}
      </time>
      <p className={styles.who}>
        <strong>Not recorded.</strong> Only what the cluster or Git remembers is known, such as rollouts.
      </p>
    </>
  );
}
