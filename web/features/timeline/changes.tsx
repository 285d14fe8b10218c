import { type ReactNode, useMemo, useRef } from 'react';
import { useSearchParams } from 'react-router';
import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import { holds, type Row, rowsOf } from '#core/timeline/shown/rows.ts';
import { Button } from '#web/ui/button.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { useNow } from '#web/ui/use-now.ts';
import { Entry, Events, GapLine } from './entry-row.tsx';
import { Lanes } from './lanes.tsx';
import styles from './timeline.module.css';

const FIRST_ROWS = 30;
/** How many newer rows come with one that is chosen from far down. */
const LEAD_ROWS = 3;

interface Props {
  entries: TimelineEntry[];
  gaps: Gap[];
  recording: boolean;
  pausedSince?: string[];
  readOlder?: () => void;
  subjectOf?: (entry: TimelineEntry) => ReactNode;
  actionsOf: (entry: TimelineEntry) => ReactNode;
}

function reveal(row: HTMLElement | null): void {
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: 'nearest' });
}

/** The lanes, then the entries. `?entry=ID` opens the list at one entry, however far down it is. */
export function Changes(props: Props): ReactNode {
  const { entries, gaps, recording, pausedSince, subjectOf, actionsOf } = props;
  const now = useNow(10_000);
  const rows = useMemo(() => rowsOf(entries, gaps), [entries, gaps]);

  const list = useRef<HTMLOListElement>(null);
  const [search, setSearch] = useSearchParams();
  const chosen = search.get('entry') ?? undefined;
  function choose(id: string | undefined): void {
    if (id === chosen) return reveal(list.current?.querySelector('[aria-current]') ?? null);
    const { entry: _, ...others } = Object.fromEntries(search);
    setSearch(id ? { ...others, entry: id } : others, { replace: true });
  }
  const place = rows.findIndex((row) => holds(row, chosen));
  const skipped = place < FIRST_ROWS ? 0 : place - LEAD_ROWS;
  const [shown, more] = useFirst(rows.slice(skipped), 'changes', FIRST_ROWS);

  const contentOf = (row: Row): ReactNode =>
    'gap' in row ? (
      <GapLine gap={row.gap} now={now} />
    ) : 'events' in row ? (
      <Events row={row} now={now} open={row === rows[place]} subjectOf={subjectOf} />
    ) : (
      <Entry row={row} now={now} subject={subjectOf?.(row.entry)} actions={actionsOf(row.entry)} />
    );

  return (
    <>
      {entries.length > 0 && (
        <Lanes {...{ entries, gaps, recording, pausedSince, now, chosen }} onChoose={choose} />
      )}
      {skipped > 0 && (
        <Button size="small" onClick={() => choose(undefined)}>
          Back to the newest ({skipped.toLocaleString('en')} above)
        </Button>
      )}
      {shown.length > 0 && (
        <ol ref={list} className={styles.rows} aria-label="Changes">
          {shown.map((row) => (
            <li
              key={row.id}
              ref={row === rows[place] ? reveal : undefined}
              className={'gap' in row ? styles.gap : undefined}
              tabIndex={row === rows[place] ? -1 : undefined}
              aria-current={row === rows[place] || undefined}
            >
              {contentOf(row)}
            </li>
          ))}
        </ol>
      )}
      {more ||
        (props.readOlder && (
          <Button size="small" onClick={props.readOlder}>
            Read older changes
          </Button>
        ))}
    </>
  );
}
