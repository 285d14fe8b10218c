import { ArrowDown, Download } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { LogSource, LogsQuery } from '#core/api/logs.ts';
import { type LogEntry, LogReplica, type LogSnapshot, NO_LOG_YET } from '#core/logs/replica.ts';
import { LogSearch } from '#core/logs/search.ts';
import { LogSelection } from '#core/logs/selection.ts';
import { countOf } from '#core/words.ts';
import { topicHook } from '#web/api/topic.ts';
import { Button } from '#web/ui/button.tsx';
import { saveFile } from '#web/ui/save-file.ts';
import { LogLines } from './log-lines.tsx';
import { LogNotices, NoLines } from './log-notices.tsx';
import { LogChoices, PERIODS } from './log-choices.tsx';
import styles from './logs.module.css';
import { SearchBox } from './search-box.tsx';
import { useChoices } from './use-choices.ts';

const useLogs = topicHook('logs', NO_LOG_YET, () => new LogReplica());

interface LogsTabProps {
  context: string;
  objectRef: ObjectRef;
}

const totalOf = ({ entries, dropped }: LogSnapshot): number => entries.length + dropped;

/** The log to show. One that is not followed stands still, or a busy one would drop the lines being read. */
function useHeld(live: LogSnapshot, query: string, follow: boolean): LogSnapshot {
  const [held, hold] = useState<{ query: string; log: LogSnapshot }>();
  if (held && (follow || held.query !== query)) hold(undefined);
  if (!held && !follow && live.state !== 'loading' && live.entries.length > 0) hold({ query, log: live });
  return held?.log ?? live;
}

function download(name: string, entries: readonly LogEntry[]): void {
  const lines = entries.map(
    ({ time, source, note, text }) =>
      `${time} ${source.pod}/${source.container} ${note ? '[Kadastre] ' : ''}${text}\n`,
  );
  saveFile(`${name}.log`, lines.join(''), 'text/plain');
}

function Logs({ context, objectRef, onRetry }: LogsTabProps & { onRetry: () => void }): ReactNode {
  const [choices, choose] = useChoices();
  const { pod, container, previous, since, q, filter, follow, wrap } = choices;
  const sinceSeconds = PERIODS.find(({ value }) => value === since)?.seconds;
  const query: LogsQuery = { context, ...objectRef, pod, container, previous, sinceSeconds };
  const live = useLogs(query);
  const log = useHeld(live, JSON.stringify(query), follow);

  const search = useMemo(() => new LogSearch(q), [q]);
  const [matching, filtered] = useMemo(
    () => [
      new LogSelection((entry) => search.matches(entry)),
      // Notes stay, because a filter must not hide a gap.
      new LogSelection((entry) => entry.note || search.matches(entry)),
    ],
    [search],
  );
  const matches = search.isEmpty ? undefined : matching.of(log);
  const shown = filter && !search.isEmpty ? filtered.of(log) : log.entries;
  const [visited, visit] = useState<LogEntry>();
  const index = visited && matches && !follow ? matches.indexOf(visited) : -1;
  function step(by: 1 | -1): void {
    if (!matches?.length) return;
    visit(matches.at(index < 0 ? Math.min(by, 0) : (index + by) % matches.length));
    choose({ follow: false });
  }

  const isPod = objectRef.apiVersion === 'v1' && objectRef.kind === 'Pod';
  const manyContainers = !container && (live.scope?.containers.length ?? 0) > 1;
  const labelOf = (source: LogSource): string =>
    [!isPod && !pod && source.pod.replace(`${objectRef.name}-`, ''), manyContainers && source.container]
      .filter(Boolean)
      .join('/');

  return (
    <>
      <div className={styles.toolbar}>
        <LogChoices isPod={isPod} scope={live.scope} choices={choices} choose={choose} />
        <SearchBox choices={choices} choose={choose} count={matches?.length} index={index} onStep={step} />
        <Button
          iconOnly
          aria-label="Download these lines"
          title="Download these lines"
          disabled={shown.length === 0}
          onClick={() => download(pod || objectRef.name, shown)}
        >
          <Download />
        </Button>
      </div>
      <LogNotices log={live} />
      {shown.length === 0 ? (
        <NoLines log={log} choices={choices} onRetry={onRetry} />
      ) : (
        <LogLines
          entries={shown}
          search={search}
          current={matches?.[index]}
          labelOf={labelOf}
          wrap={wrap}
          follow={follow || log.state === 'loading'}
          onScrollBack={() => choose({ follow: false })}
        />
      )}
      {log.entries.length > 0 && (
        <div className={styles.footer}>
          <span>
            {countOf(log.entries.length, 'line')}
            {live.state === 'loading' && ' so far'}.
            {log.dropped > 0 && ` Dropped ${countOf(log.dropped, 'older line')} to make room.`}
            {log.clipped && log.dropped === 0 && ' Earlier lines were not read.'}
          </span>
          {!follow && (
            <Button size="small" onClick={() => choose({ follow: true })}>
              <ArrowDown />
              {totalOf(live) > totalOf(log) ? countOf(totalOf(live) - totalOf(log), 'new line') : 'Follow'}
            </Button>
          )}
        </div>
      )}
    </>
  );
}

export function LogsTab({ context, objectRef }: LogsTabProps): ReactNode {
  const [attempt, setAttempt] = useState(0);
  return (
    <Logs key={attempt} context={context} objectRef={objectRef} onRetry={() => setAttempt(attempt + 1)} />
  );
}
