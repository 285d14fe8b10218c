import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { memo, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { LogSource } from '#core/api/logs.ts';
import type { LogEntry } from '#core/logs/replica.ts';
import type { LogSearch } from '#core/logs/search.ts';
import { useNow } from '#web/ui/use-now.ts';
import styles from './logs.module.css';

const LINE_HEIGHT = 20;
const clock = new Intl.DateTimeFormat('en-GB', {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

const calendar = new Intl.DateTimeFormat('en-GB', { day: '2-digit', month: 'short' });

/** Without its day, last week's crash would pass for this morning's. */
function stampOf(time: string, today: string): string {
  const date = new Date(time);
  return date.toDateString() === today
    ? clock.format(date)
    : `${calendar.format(date)} ${clock.format(date)}`;
}

const Text = memo(function Text({ entry, search }: { entry: LogEntry; search: LogSearch }): ReactNode {
  return search.segments(entry).map(({ text, colour, bold, found }, index) => {
    const Tag = found ? 'mark' : 'span';
    return (
      <Tag key={index} data-colour={colour} className={clsx(bold && styles.bold)}>
        {text}
      </Tag>
    );
  });
});

interface LogLinesProps {
  entries: readonly LogEntry[];
  search: LogSearch;
  /** The match to show. */
  current: LogEntry | undefined;
  labelOf: (source: LogSource) => string;
  wrap: boolean;
  follow: boolean;
  onScrollBack: () => void;
}

export function LogLines({
  entries,
  search,
  current,
  labelOf,
  wrap,
  follow,
  onScrollBack,
}: LogLinesProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const pinnedAt = useRef<number>(undefined);
  // oxlint-disable-next-line react/incompatible-library -- It concerns the React Compiler, which is not in use.
  const virtualizer = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 10,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const labels = rows.map(({ index }) => (entries[index] ? labelOf(entries[index].source) : ''));
  const today = new Date(useNow(60_000)).toDateString();
  const labelWidth = `${Math.max(0, ...labels.map(({ length }) => length))}ch`;

  // A log opens at its end, also when it is not followed.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || (!follow && pinnedAt.current !== undefined)) return;
    element.scrollTop = element.scrollHeight;
    pinnedAt.current = element.scrollTop;
  });

  const reveal = useEffectEvent((entry: LogEntry) => {
    virtualizer.scrollToIndex(entries.indexOf(entry), { align: 'center' });
  });
  useEffect(() => {
    if (current) reveal(current);
  }, [current, entries, wrap]);

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    const end = Math.min(pinnedAt.current ?? 0, scrollHeight - clientHeight);
    if (follow && scrollTop < end - LINE_HEIGHT / 2) onScrollBack();
  }
  // While lines are followed, the view is at its end whatever their heights turn out to be.
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = follow ? () => false : undefined;

  return (
    <div
      ref={scroller}
      role="log"
      aria-label="Log"
      aria-live="off"
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll it.
      tabIndex={0}
      className={clsx(styles.lines, wrap && styles.wrap)}
      onScroll={({ currentTarget }) => onScroll(currentTarget)}
      onWheel={({ deltaY, currentTarget }) =>
        follow && deltaY < 0 && currentTarget.scrollTop > 0 && onScrollBack()
      }
    >
      <div
        className={styles.sheet}
        style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}
      >
        {rows.map(({ index }, place) => {
          const entry = entries[index];
          return (
            entry && (
              <div
                key={index}
                ref={virtualizer.measureElement}
                data-index={index}
                aria-current={entry === current || undefined}
                className={clsx(styles.line, entry.note && styles.note)}
              >
                <time dateTime={entry.time} title={entry.time}>
                  {entry.time && stampOf(entry.time, today)}
                </time>
                {labels[place] && (
                  <span
                    className={styles.source}
                    style={{ width: labelWidth }}
                    title={`${entry.source.pod}/${entry.source.container}`}
                  >
                    {labels[place]}
                  </span>
                )}
                <span className={styles.text}>
                  <Text entry={entry} search={search} />
                </span>
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
