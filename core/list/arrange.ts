import type { Row } from '#core/api/socket.ts';
import type { ViewColumn } from './columns.ts';
import { compareKeys, type SortKey, textKey } from './sort-key.ts';

interface Entry {
  row: Row;
  key: SortKey;
  /** Settles ties, so that equal rows never swap places on an update. */
  place: string;
  /** What the filter searches. */
  text: string;
}

/** Walks two states of a list side by side. It is right for any two, and quick when they keep one order. */
function changesBetween(before: readonly Row[], after: readonly Row[]): { gone: Set<Row>; fresh: Row[] } {
  const gone = new Set<Row>();
  const fresh: Row[] = [];
  let index = 0;
  for (const row of before) {
    const next = after[index];
    if (next !== row) gone.add(row);
    if (next?.uid !== row.uid) continue;
    if (next !== row) fresh.push(next);
    index++;
  }
  return { gone, fresh: fresh.concat(after.slice(index)) };
}

/** Each of the few finds its place by bisection, so most of the many are never compared. */
function mergeSorted(many: Entry[], few: Entry[], compare: (a: Entry, b: Entry) => number): Entry[] {
  const merged: Entry[] = [];
  let start = 0;
  for (const entry of few) {
    let [low, high] = [start, many.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compare(many[middle] ?? entry, entry) < 0) low = middle + 1;
      else high = middle;
    }
    for (const passed of many.slice(start, low)) merged.push(passed);
    merged.push(entry);
    start = low;
  }
  return merged.concat(many.slice(start));
}

/** Sorts and filters a changing list. Only the rows that changed since the last call are read and placed anew. */
export class Arrangement {
  readonly #searched: readonly ViewColumn[];
  readonly #sortedBy: ViewColumn | undefined;
  readonly #descending: boolean;
  #rows: readonly Row[] = [];
  #entries: Entry[] = [];

  constructor(columns: readonly ViewColumn[], sortedBy: ViewColumn | undefined, descending: boolean) {
    this.#searched = columns.filter((column) => !column.ticks);
    this.#sortedBy = sortedBy;
    this.#descending = descending;
  }

  /** The rows that hold every word of the filter, in order. */
  arrange(rows: readonly Row[], filter: string): Row[] {
    if (rows !== this.#rows) this.#update(rows);
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    let matches = this.#entries;
    for (const word of words) matches = matches.filter(({ text }) => text.includes(word));
    return matches.map(({ row }) => row);
  }

  #update(rows: readonly Row[]): void {
    const { gone, fresh } = changesBetween(this.#rows, rows);
    const kept = gone.size === 0 ? this.#entries : this.#entries.filter(({ row }) => !gone.has(row));
    const added = fresh.map((row) => this.#entryOf(row)).toSorted((a, b) => this.#compare(a, b));
    this.#entries = mergeSorted(kept, added, (a, b) => this.#compare(a, b));
    this.#rows = rows;
  }

  #entryOf(row: Row): Entry {
    return {
      row,
      key: this.#sortedBy?.key(row) ?? null,
      place: textKey([row.name, row.namespace].join(' ')),
      text: this.#searched
        .map((column) => column.text(row, row.printedAt))
        .join('\n')
        .toLowerCase(),
    };
  }

  #compare(a: Entry, b: Entry): number {
    return compareKeys(a.key, b.key, this.#descending) || compareKeys(a.place, b.place, false);
  }
}
