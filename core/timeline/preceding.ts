import type { TimelineEntry } from '#core/api/timeline.ts';
import { entriesOf, ownerOf } from '#core/fields/entries.ts';
import { touches } from '#core/fields/field-set.ts';
import { fieldsPath } from '#core/fields/path.ts';
import { pointerWithin } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { createdAtOf, refOf, uidOf } from '#core/object/identity.ts';

const DATA = ['data', 'binaryData'];
const JUST_BEFORE_MS = 3_600_000;
/** The cluster dates a problem in whole seconds, and by another clock than the one that dates a change. */
const SKEW_MS = 5000;

/** A new size seldom breaks anything, and an autoscaler's steps would hide the release before them. */
function weightOf({ event, changes, revision }: TimelineEntry): number {
  if (event === 'paused' || event === 'resumed') return 0;
  if (changes.length === 0) return event !== 'note' || revision !== undefined ? 2 : 0;
  const telling = changes.filter(({ pointer }) => !pointerWithin(pointer, '/metadata'));
  if (telling.length === 0) return 0;
  return telling.every(({ pointer }) => pointer === '/spec/replicas') ? 1 : 2;
}

/** The last change in the hour before a problem began. That is a suspect, and no proof of a cause. */
export function changeBefore(entries: TimelineEntry[], began: number): TimelineEntry | undefined {
  return entries
    .map((entry) => ({ entry, weight: weightOf(entry), lead: began - Date.parse(entry.time) }))
    .filter(({ weight, lead }) => weight > 0 && lead >= -SKEW_MS && lead <= JUST_BEFORE_MS)
    .toSorted((a, b) => b.weight - a.weight || a.lead - b.lead)[0]?.entry;
}

/**
 * The last write to a ConfigMap's data, if it is newer than all that was `recorded`. Its entry in
 * `managedFields` says who and when, but not what.
 */
export function lastWriteOf(object: JsonObject, recorded: TimelineEntry[]): TimelineEntry | undefined {
  const [last] = entriesOf(object)
    .filter(({ fields }) => DATA.some((name) => touches(fields, fieldsPath(name))))
    .toSorted((a, b) => (b.time ?? '').localeCompare(a.time ?? ''));
  if (!last?.time) return undefined;
  const { time, ...writer } = ownerOf(last);
  const at = Date.parse(last.time);
  if (recorded.some((entry) => Date.parse(entry.time) >= at - SKEW_MS)) return undefined;
  const uid = uidOf(object);
  return {
    id: `${uid} ${time}`,
    object: refOf(object),
    uid,
    time: last.time,
    event: time === createdAtOf(object) ? 'created' : 'changed',
    origin: 'owners',
    manager: writer.manager,
    writer,
    changes: [],
  };
}
