import type { Cell, Column, Row } from '#core/api/socket.ts';
import { formatAge, parseAge } from './age.ts';
import { cellKey, durationKey, type SortKey, textKey } from './sort-key.ts';

/** A column as the screen shows it. */
export interface ViewColumn {
  /** Unique in its list, and fit for a URL. */
  id: string;
  title: string;
  description: string;
  /** Its text changes with the clock, so the filter does not search it. */
  ticks?: boolean;
  text(row: Row, now: number): string;
  key(row: Row): SortKey;
}

type Reading = Pick<ViewColumn, 'ticks' | 'text' | 'key'>;

/** Built-in kinds type these as strings. */
const TIMES = new Set(['Age', 'Last Seen', 'First Seen', 'Last Schedule']);
const DURATIONS = new Set(['Duration', 'RequestedDuration']);

const NAME: ViewColumn = {
  id: 'name',
  title: 'Name',
  description: '',
  text: (row) => row.name,
  key: (row) => textKey(row.name),
};

const NAMESPACE: ViewColumn = {
  id: 'namespace',
  title: 'Namespace',
  description: '',
  text: (row) => row.namespace ?? '',
  key: (row) => textKey(row.namespace ?? ''),
};

export const OWNERS: ViewColumn = {
  id: 'managed-by',
  title: 'Owners',
  description: 'Who owns fields of the object, status apart',
  text: (row) => row.owners,
  key: (row) => textKey(row.owners),
};

function instantOf(cell: Cell, row: Row): number | undefined {
  const age = parseAge(String(cell));
  const instant = age === undefined ? Date.parse(String(cell)) : row.printedAt - age;
  return Number.isNaN(instant) ? undefined : instant;
}

function readingOf({ name, type }: Column, index: number): Reading {
  const cell = (row: Row): Cell => row.cells[index] ?? '';
  if (type === 'date' || (type === 'string' && TIMES.has(name))) {
    const instant = (row: Row): number | undefined =>
      (name === 'Age' ? row.createdAt : undefined) ?? instantOf(cell(row), row);
    return {
      ticks: true,
      text: (row, now) => {
        const since = instant(row);
        return since === undefined ? String(cell(row)) : formatAge(now - since);
      },
      key: (row) => {
        const since = instant(row);
        return since === undefined ? null : -since;
      },
    };
  }
  const keyOf = DURATIONS.has(name) ? durationKey : cellKey;
  return {
    // A Pod's restarts read "3 (5m ago)".
    text: (row, now) =>
      String(cell(row)).replace(/(?<=^\d+ \()\w+(?= ago\)$)/, (age) =>
        formatAge(now - (instantOf(age, row) ?? now)),
      ),
    key: (row) => keyOf(cell(row)),
  };
}

/** The name always comes first, also for kinds such as Event whose Table hides it. */
export function viewColumns(
  columns: readonly Column[],
  show: { wide: boolean; namespace: boolean },
): ViewColumn[] {
  const shown = show.namespace ? [NAME, NAMESPACE] : [NAME];
  for (const [index, column] of columns.entries()) {
    if (column.name.toLowerCase() === 'name' || (column.wide && !show.wide)) continue;
    const slug = column.name.toLowerCase().replaceAll(' ', '-');
    const id = shown.some((other) => other.id === slug) ? `${slug}-${index}` : slug;
    shown.push({ id, title: column.name, description: column.description, ...readingOf(column, index) });
  }
  return shown;
}
