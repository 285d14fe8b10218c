import type { TimelineEntry, TimelinePaging } from '#core/api/timeline.ts';
import { earliestStepOf } from './fold.ts';
import { type Accounts, earliestWriteSince } from './merge.ts';

export interface Page {
  entries: TimelineEntry[];
  more: boolean;
}

/** Nothing if `before` names no entry. */
export function pageOf(all: TimelineEntry[], { limit = Infinity, before }: TimelinePaging): Page | undefined {
  const start = all.findIndex(({ id }) => id === before) + 1;
  if (before !== undefined && start === 0) return undefined;
  return { entries: all.slice(start, start + limit), more: all.length > start + limit };
}

/** Whether a page that was made from only the newest of the record would be the same if made from all of it. */
export function isSettled({ entries, more }: Page, accounts: Accounts): boolean {
  const [last, horizon] = [entries.at(-1), accounts.recorded.at(-1)];
  if (!more || !last || !horizon) return false;
  const needed = entries.reduce(
    (earliest, entry) => Math.min(earliest, earliestStepOf(entry)),
    earliestWriteSince(Date.parse(last.time), accounts),
  );
  return Date.parse(horizon.time) < needed;
}
