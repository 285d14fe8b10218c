import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LogSourceStatus } from '#core/api/logs.ts';
import type { LogSnapshot } from '#core/logs/replica.ts';
import { countOf, listOf } from '#core/words.ts';
import { Notice } from '#web/ui/notice.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import type { Choices } from './use-choices.ts';

const NAMED = 3;

function namesOf(sources: LogSourceStatus[]): string {
  const names = sources.map(({ pod, container }) => `${pod}/${container}`);
  return listOf(names, NAMED);
}

function absences(sources: LogSourceStatus[]): string[] {
  const reasons = new Set(sources.flatMap(({ absent }) => absent ?? []));
  return [...reasons].map(
    (reason) => `${reason}: ${namesOf(sources.filter(({ absent }) => absent === reason))}.`,
  );
}

/** All that keeps the lines on screen from being the whole story. */
export function LogNotices({ log: { error, scope, entries, behind } }: { log: LogSnapshot }): ReactNode {
  const { sources = [], matching = 0 } = scope ?? {};
  const unread = sources.filter((source) => source.error);
  const absent = absences(sources);
  return (
    <>
      {matching > sources.length && (
        <Notice banner tone="warn" title={`Reading ${sources.length} of ${countOf(matching, 'container')}.`}>
          Those that have failed come first, then the newest. Choose a Pod or a container to see others.
        </Notice>
      )}
      {entries.length > 0 && error && (
        <Notice banner tone="warn" title="New lines may be late.">
          {error.message}
        </Notice>
      )}
      {behind && !error && (
        <Notice banner tone="warn" title="These are not the newest lines.">
          They are written faster than this page can take them. Choose one Pod or container, or reload to skip
          ahead.
        </Notice>
      )}
      {entries.length > 0 && !error && unread.length > 0 && (
        <Notice banner tone="warn" title={`Cannot read ${namesOf(unread)}.`}>
          {unread[0]?.error?.message}
        </Notice>
      )}
      {entries.length > 0 && absent.length > 0 && <Notice banner>{absent.join(' ')}</Notice>}
    </>
  );
}

interface NoLinesProps {
  log: LogSnapshot;
  choices: Choices;
  onRetry: () => void;
}

/** Says why there is nothing to show. */
export function NoLines({ log, choices, onRetry }: NoLinesProps): ReactNode {
  const sources = log.scope?.sources ?? [];
  const empty = (title: string, text: string): ReactNode => (
    <EmptyState icon={ScrollText} title={title}>
      {text}
    </EmptyState>
  );
  if (log.entries.length > 0)
    return empty('No line matches', `${countOf(log.entries.length, 'line')} searched.`);
  const error = log.error ?? sources.find((source) => source.error)?.error;
  if (error) return <FailureState error={error} onRetry={onRetry} />;
  if (log.state === 'loading') return <LoadingState label="Reading the log…" />;
  if (sources.length === 0) {
    const title = log.scope?.pods.length ? 'No such Pod or container' : 'No Pods';
    return empty(title, 'If one starts, its log appears here.');
  }
  const absent = absences(sources).join(' ');
  if (sources.every((source) => source.absent)) return empty('There is no log yet', absent);
  return empty(choices.since ? 'Nothing was logged in this time' : 'The log is empty', absent);
}
