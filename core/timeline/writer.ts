import type { Difference } from '#core/edit/diff.ts';
import { isSameEntry } from '#core/fields/claims.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import { touches } from '#core/fields/field-set.ts';
import type { JsonObject } from '#core/json/value.ts';

// Holding a field does not prove having changed it: a webhook changes a field and leaves its owner in place.

/** The API server makes these up, out of other entries or none. */
const INVENTED = new Set(['ancient-changes', 'before-first-apply']);

/** An entry's time is in whole seconds, and the version takes a moment to arrive. */
const JUST_NOW_MS = 2000;

const sole = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);
const timeOf = (entry: Entry | undefined): number => (entry?.time ? Date.parse(entry.time) : 0);
const latestOn = (object: JsonObject): number => Math.max(0, ...entriesOf(object).map(timeOf));
const writersOn = (object: JsonObject): Entry[] =>
  entriesOf(object).filter(({ manager }) => !INVENTED.has(manager));
const earlier = (entry: Entry, before: JsonObject): Entry | undefined =>
  entriesOf(before).find((other) => isSameEntry(other, entry));
const holds = (entry: Entry | undefined, { op, path }: Difference): boolean =>
  entry !== undefined && (op === 'add' || op === 'replace') && touches(entry.fields, path);
const hasMoved = (entry: Entry, before: JsonObject): boolean =>
  timeOf(entry) > timeOf(earlier(entry, before));
/** The API server gives such an entry no time, so it looks the same after each write. */
const isScaler = ({ subresource, time }: Entry): boolean => subresource === 'scale' && !time;

/**
 * Who made the one write between two versions, with all that defaults and admission added to it. It is the
 * only entry that meets the first of these conditions that any meets:
 *
 * 1. It holds a value that was set, and either did not hold it before or has a later time than before.
 * 2. Its time has moved past all earlier ones, as when an applier drops a field.
 * 3. It holds every difference, and could not have shown the write: it scales, or also wrote in this second.
 *
 * A patch that only deletes meets none.
 */
export function writerOf(
  differences: Difference[],
  before: JsonObject,
  after: JsonObject,
  now: number,
): Entry | undefined {
  const latest = latestOn(before);
  const conditions: ((entry: Entry) => boolean)[] = [
    (entry) =>
      differences.some(
        (each) => holds(entry, each) && (hasMoved(entry, before) || !holds(earlier(entry, before), each)),
      ),
    (entry) => hasMoved(entry, before) && timeOf(entry) >= latest,
    (entry) =>
      differences.every((each) => holds(entry, each)) &&
      (isScaler(entry) || (timeOf(entry) === latest && Math.abs(now - latest) < JUST_NOW_MS)),
  ];
  const writers = writersOn(after);
  return sole(conditions.map((meets) => writers.filter(meets)).find((met) => met.length > 0) ?? []);
}

export const creatorOf = (object: JsonObject): Entry | undefined => sole(writersOn(object));

/**
 * Who holds a field that changed over any number of writes, and whether that proves who set its value. An
 * updater gains a field only by changing it. An applier also gains one by agreeing with another's change.
 */
export function lastHolderOf(
  difference: Difference,
  before: JsonObject,
  after: JsonObject,
): { holder: Entry; proven: boolean } | undefined {
  const holder = sole(entriesOf(after).filter((entry) => holds(entry, difference)));
  if (!holder || INVENTED.has(holder.manager)) return undefined;
  // A list item is no one value: several may have written its parts, and all but one have left.
  const isItem = typeof difference.steps.at(-1) === 'number';
  const shows = hasMoved(holder, before) || !holds(earlier(holder, before), difference);
  // An entry that was handed a field back, as by a resume, has an old time.
  const wrote = isScaler(holder) || (shows && timeOf(holder) >= latestOn(before));
  return { holder, proven: holder.operation === 'Update' && wrote && !isItem };
}
