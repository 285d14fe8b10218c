import type { FieldChange, Gap, TimelineEntry } from '#core/api/timeline.ts';
import { pathId } from '#core/fields/path.ts';
import { equal } from '#core/json/value.ts';

export interface EntryRow {
  id: string;
  entry: TimelineEntry;
  /** Another writer's entry, of which this one set a field back. */
  reverts?: TimelineEntry;
}

/** Events that follow one another, newest first. They are many, and would bury the changes. */
export interface EventsRow {
  id: string;
  events: TimelineEntry[];
}

export type Row = EntryRow | EventsRow | { id: string; gap: Gap };

export const holds = (row: Row, id: string | undefined): boolean =>
  'events' in row ? row.events.some((event) => event.id === id) : row.id === id;

const isPlainEvent = ({ origin, event, manager, user }: TimelineEntry): boolean =>
  origin === 'event' && event === 'note' && !manager && !user;

function foldEvents(rows: Row[]): Row[] {
  const folded: Row[] = [];
  for (const row of rows) {
    const last = folded.at(-1);
    if (!('entry' in row) || !isPlainEvent(row.entry)) folded.push(row);
    else if (last && 'events' in last) {
      // The oldest names the row, which so stays open as new ones come.
      last.id = row.id;
      last.events.push(row.entry);
    } else folded.push({ id: row.id, events: [row.entry] });
  }
  return folded;
}

const setsBack = (change: FieldChange, earlier: FieldChange): boolean =>
  !change.withheld &&
  !earlier.withheld &&
  equal(change.before, earlier.after) &&
  equal(change.after, earlier.before);

function entryRows(entries: TimelineEntry[]): EntryRow[] {
  const last = new Map<string, [TimelineEntry, FieldChange]>();
  const rows = entries.toReversed().map((entry): EntryRow => {
    let reverts: TimelineEntry | undefined;
    for (const change of entry.changes) {
      const field = entry.uid + pathId(change.path);
      const [earlier, its] = last.get(field) ?? [];
      const isAnother = earlier?.manager && entry.manager && earlier.manager !== entry.manager;
      if (its && isAnother && setsBack(change, its)) reverts ??= earlier;
      last.set(field, [entry, change]);
    }
    return { id: entry.id, entry, reverts };
  });
  return rows.toReversed();
}

/** The entries, newest first, with each gap above whatever is known from within it. */
export function rowsOf(entries: TimelineEntry[], gaps: Gap[]): Row[] {
  const waiting = gaps.toSorted((a, b) => Date.parse(a.to) - Date.parse(b.to));
  const gapsSince = (time: number): Row[] => {
    const first = waiting.findIndex(({ to }) => Date.parse(to) >= time);
    const passed = first < 0 ? [] : waiting.splice(first).toReversed();
    return passed.map((gap) => ({ id: `gap ${gap.from}`, gap }));
  };
  const rows = entryRows(entries).flatMap((row) => [...gapsSince(Date.parse(row.entry.time)), row]);
  return foldEvents([...rows, ...gapsSince(-Infinity)]);
}
