import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Problem } from '#core/api/health.ts';
import { nameOf } from '#core/object/identity.ts';
import { describeLead, describeWrite } from '#core/timeline/alert-words.ts';
import { call } from '#web/api/call.ts';
import { timelineUrl } from '#web/api/links.ts';
import { EntryChanges } from '#web/shared/timeline/entry-changes.tsx';
import { Time } from '#web/ui/time.tsx';
import styles from './overview.module.css';

const MOST_CHANGES = 3;

/** The change that came just before a problem. With none known it says nothing, since not all is remembered. */
export function LastChange({ context, problem }: { context: string; problem: Problem }): ReactNode {
  const { object, uid, since } = problem;
  const { data } = useQuery({
    queryKey: ['last-change', context, uid, since],
    queryFn: ({ signal }) =>
      call(context, 'GET /object/last-change', { query: { ...object, before: since }, signal }),
    staleTime: 60_000,
  });
  const entry = data?.entry;
  if (!entry) return null;
  const rest = entry.changes.length - MOST_CHANGES;
  return (
    <>
      <p className={styles.quiet}>
        {since ? describeLead(entry, since) : <Time value={entry.time} />}, {describeWrite(entry)}{' '}
        <Link to={timelineUrl(context, entry.object)}>{nameOf(entry.object)}</Link>
        {rest > 0 && `. These are ${MOST_CHANGES} of ${entry.changes.length} fields`}.
      </p>
      <EntryChanges changes={entry.changes.slice(0, MOST_CHANGES)} />
    </>
  );
}
