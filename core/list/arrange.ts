import type { Row } from '#core/api/socket.ts';
import type { ViewColumn } from './columns.ts';
import { compareKeys, type SortKey, textKey } from './sort-key.ts';

interface Entry {
  row: Row;
  key: SortKey;
  /** Settles ties, so that equal rows never swap places on an update. Worked out at the first tie. */
  tieBreak?: string;
  /** What the filter searches. */
  text: string;
}

const tieBreakOf = (entry: Entry): string =>
  (entry.tieBreak ??= textKey([entry.row.name, entry.row.namespace].join(' ')));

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

/** Where an entry is, or belongs, among sorted ones. */
function placeIn(sorted: Entry[], entry: Entry, compare: (a: Entry, b: Entry) => number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compare(sorted[middle] ?? entry, entry) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** In place and from the end, so that each of the many moves once and most are never compared. */
function mergeInto(many: Entry[], few: Entry[], compare: (a: Entry, b: Entry) => number): void {
  const placed = few.map((entry) => ({ entry, place: placeIn(many, entry, compare) }));
  let from = many.length;
  for (const entry of few) many.push(entry);
  let to = many.length;
  for (const { entry, place } of placed.toReversed()) {
    while (from > place) many[--to] = many[--from] as Entry;
    many[--to] = entry;
  }
}

/** Every word must be in the text, and no word that follows a "!". A lone "!" is still being typed. */
function matcherOf(filter: string): (text: string) => boolean {
  const words = filter.toLowerCase().split(/\s+/);
  const terms = words
    .map((word) => ({ word: word.replace(/^!/, ''), wanted: !word.startsWith('!') }))
    .filter(({ word }) => word !== '');
  return (text) => terms.every(({ word, wanted }) => text.includes(word) === wanted);
}

/** Sorts and filters a changing list. Only the rows that changed since the last call are read and placed anew. */
export class Arrangement {
  readonly #searched: readonly ViewColumn[];
  readonly #sortedBy: ViewColumn | undefined;
  readonly #descending: boolean;
  #rows: readonly Row[] = [];
  readonly #entries: Entry[] = [];

  constructor(columns: readonly ViewColumn[], sortedBy: ViewColumn | undefined, descending: boolean) {
    this.#searched = columns.filter((column) => !column.ticks);
    this.#sortedBy = sortedBy;
    this.#descending = descending;
  }

  /** The wanted rows that pass the filter, in order. */
  arrange(rows: readonly Row[], filter: string, isWanted: (row: Row) => boolean = () => true): Row[] {
    if (rows !== this.#rows) this.#update(rows);
    const passes = matcherOf(filter);
    const matches: Row[] = [];
    for (const { row, text } of this.#entries) {
      if (passes(text) && isWanted(row)) matches.push(row);
    }
    return matches;
  }

  /** It runs ten times a second, when a copy of a long list would keep the garbage collector busy. */
  #update(rows: readonly Row[]): void {
    const { gone, fresh } = changesBetween(this.#rows, rows);
    const entries = this.#entries;
    let kept = 0;
    for (const entry of entries) if (!gone.has(entry.row)) entries[kept++] = entry;
    entries.length = kept;
    const compare = (a: Entry, b: Entry): number => this.#compare(a, b);
    mergeInto(entries, fresh.map((row) => this.#entryOf(row)).toSorted(compare), compare);
    this.#rows = rows;
  }

  #entryOf(row: Row): Entry {
    return {
      row,
      key: this.#sortedBy?.key(row) ?? null,
      tieBreak: undefined,
      text: this.#searched
        .map((column) => column.text(row, row.printedAt))
        .concat(row.health?.label ?? [])
        .join('\n')
        .toLowerCase(),
    };
  }

  #compare(a: Entry, b: Entry): number {
    return compareKeys(a.key, b.key, this.#descending) || compareKeys(tieBreakOf(a), tieBreakOf(b), false);
  }
}
