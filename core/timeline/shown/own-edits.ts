import type { ObjectRef } from '#core/api/common.ts';
import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { pathId, shortPath } from '#core/fields/path.ts';
import { equal } from '#core/json/value.ts';
import { listOf } from '#core/words.ts';

/** An edit that this browser keeps, with the values that its two texts show. */
export interface OwnEdit {
  edit: StoredEdit;
  changes: FieldChange[];
}

/** The browser dates an edit, and the server its entry. */
const CLOCKS_APART_MS = 60_000;

const distance = ({ at }: StoredEdit, { time }: TimelineEntry): number =>
  Math.abs(Date.parse(at) - Date.parse(time));

function isRecordOf({ edit, changes }: OwnEdit, entry: TimelineEntry): boolean {
  if (entry.manager !== EDIT_MANAGER || entry.uid !== edit.uid) return false;
  if (distance(edit, entry) > CLOCKS_APART_MS) return false;
  const after = new Map(changes.map((change) => [pathId(change.path), change.after]));
  const agrees = (change: FieldChange): boolean =>
    !!change.withheld ||
    !after.has(pathId(change.path)) ||
    equal(after.get(pathId(change.path)), change.after);
  const names = new Set(entry.changes.map(({ path }) => shortPath(path)));
  return edit.fields.some(({ name }) => names.has(name)) && entry.changes.every(agrees);
}

function entryOf({ edit, changes }: OwnEdit, object: ObjectRef): TimelineEntry {
  const shown = new Set(changes.map(({ path }) => shortPath(path)));
  const unshown = edit.fields.map(({ name }) => name).filter((name) => !shown.has(name));
  return {
    id: `browser ${edit.at}`,
    object,
    uid: edit.uid,
    time: edit.at,
    event: 'changed',
    origin: 'recorded',
    manager: EDIT_MANAGER,
    note: unshown.length > 0 ? `Changed ${listOf(unshown)}.` : undefined,
    changes,
  };
}

/**
 * The timeline with this browser's edits in it, each once: an edit that the record lacks becomes an entry.
 * `edits` gives the edit of an entry by its ID. With `more`, one from before the entries waits until those are read.
 */
export function withOwnEdits(
  entries: TimelineEntry[],
  own: OwnEdit[],
  object: ObjectRef,
  more = false,
): { entries: TimelineEntry[]; edits: Map<string, StoredEdit> } {
  const edits = new Map<string, StoredEdit>();
  const all = [...entries];
  for (const each of own) {
    const [recorded] = entries
      .filter((entry) => !edits.has(entry.id) && isRecordOf(each, entry))
      .toSorted((a, b) => distance(each.edit, a) - distance(each.edit, b));
    const entry = recorded ?? entryOf(each, object);
    edits.set(entry.id, each.edit);
    if (recorded) continue;
    const place = all.findIndex(({ time }) => Date.parse(time) < Date.parse(entry.time));
    if (place < 0 && more) continue;
    all.splice(place < 0 ? all.length : place, 0, entry);
  }
  return { entries: all, edits };
}
