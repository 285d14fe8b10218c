import type { LogEntry, LogSnapshot } from './replica.ts';

type Lines = Pick<LogSnapshot, 'entries' | 'dropped'>;

/** The lines of one growing log that pass a test. An update costs its new lines, and not the 50,000 before them. */
export class LogSelection {
  readonly #passes: (entry: LogEntry) => boolean;
  #seen: Lines = { entries: [], dropped: 0 };
  #selected: readonly LogEntry[] = [];
  /** The place of each in the log, counting the lines that were dropped. */
  readonly #places: number[] = [];

  constructor(passes: (entry: LogEntry) => boolean) {
    this.#passes = passes;
  }

  of({ entries, dropped }: Lines): readonly LogEntry[] {
    const [seen, places] = [this.#seen, this.#places];
    if (entries === seen.entries) return this.#selected;
    // Lines are only ever inserted, so all that is before a line that has kept its place is unchanged.
    const shift = dropped - seen.dropped;
    const settled =
      shift < 0 ? 0 : entries.findLastIndex((entry, index) => entry === seen.entries[index + shift]) + 1;
    places.length = places.findLastIndex((place) => place < dropped + settled) + 1;
    const start = places.findIndex((place) => place >= dropped);
    const kept = start < 0 ? [] : this.#selected.slice(start, places.length);
    places.splice(0, places.length - kept.length);
    for (const [index, entry] of entries.slice(settled).entries()) {
      if (!this.#passes(entry)) continue;
      kept.push(entry);
      places.push(dropped + settled + index);
    }
    [this.#seen, this.#selected] = [{ entries, dropped }, kept];
    return kept;
  }
}
