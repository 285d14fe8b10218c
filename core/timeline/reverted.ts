import type { TimelineEntry } from '#core/api/timeline.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';
import { groupBy } from '#core/group-by.ts';
import { equal } from '#core/json/value.ts';
import { fieldHistories, type Step } from './field-history.ts';

/** One of the user's writes, by the object's resource versions before and after it. It holds no value. */
export interface OwnWrite {
  from: string;
  to: string;
}

/** The write was guarded by `from`, so it made the next version. A quick controller may have made one before `to`. */
function entriesOfWrite({ from, to }: OwnWrite, oldestFirst: TimelineEntry[]): TimelineEntry[] {
  const first = oldestFirst.find(({ resourceVersion }) => Number(resourceVersion) > Number(from));
  if (!first || Number(first.resourceVersion) > Number(to)) return [];
  return oldestFirst.filter(({ resourceVersion }) => resourceVersion === first.resourceVersion);
}

/** An autoscaler seldom lands on the old count: it goes to its limit, or to what the load asks for. */
const isScaledBack = (fix: Step, { entry, after }: Step): boolean =>
  entry.writer?.subresource === 'scale' &&
  (Number(fix.after) - Number(fix.before)) * (Number(after) - Number(fix.after)) < 0;

/** The step that undid the user's last. An autoscaler's further steps leave it standing, until one reaches the fix. */
function setBackIn(steps: Step[], own: Set<TimelineEntry>): Step[] {
  const at = steps.findLastIndex(({ entry }) => own.has(entry));
  const [fix, next, ...later] = at < 0 ? [] : steps.slice(at);
  if (!fix || !next || isRestartMark(next.change) || !later.every((step) => isScaledBack(fix, step)))
    return [];
  const wasHeld = steps.slice(0, at + 1).some(({ before }) => equal(before, next.after));
  return next.withheld || wasHeld || isScaledBack(fix, next) ? [next] : [];
}

/**
 * The entries of one object, newest first, that undid the user's writes and still stand, each cut down to the
 * fields that it undid. A field is set back if it returns to a value that it had before, so a newer release is
 * no revert. Where values are withheld, any change counts.
 */
export function revertedFixes(entries: TimelineEntry[], writes: OwnWrite[]): TimelineEntry[] {
  if (entries.some(({ event }) => event === 'deleted')) return [];
  const oldestFirst = entries.filter(({ event }) => event === 'changed').toReversed();
  const own = new Set(writes.flatMap((write) => entriesOfWrite(write, oldestFirst)));
  const setBacks = fieldHistories(oldestFirst).flatMap(({ steps }) => setBackIn(steps, own));
  return [...groupBy(setBacks, ({ entry }) => entry)].map(([entry, found]) => ({
    ...entry,
    changes: [...new Set(found.map(({ change }) => change))],
  }));
}
