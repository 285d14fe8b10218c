import type { LogCursor, LogLine } from '#core/api/logs.ts';

export const gapAt = (time: string): LogLine => ({ time, text: 'Lines may be missing here.', note: true });

const secondOf = (time: string): string => time.slice(0, 19);

/**
 * One read of a log, from a cursor on. The cluster can start only at a whole second, so this skips what was read
 * before, by counting: lines can share a timestamp, and those of stdout and stderr can be slightly out of order.
 */
export class Continuation {
  #cursor: LogCursor;
  /** How many of the cursor's lines have yet to come again. Undefined once they are behind us. */
  #awaited: number | undefined;

  constructor(cursor: LogCursor) {
    this.#cursor = cursor;
    this.#awaited = cursor.count;
  }

  get cursor(): LogCursor {
    return this.#cursor;
  }

  get sinceTime(): string | undefined {
    return this.#cursor.time ? `${secondOf(this.#cursor.time)}Z` : undefined;
  }

  /** The lines that are new, after a note if the log no longer reaches back to the cursor. */
  take(lines: LogLine[]): LogLine[] {
    const fresh: LogLine[] = [];
    let { time, count } = this.#cursor;
    for (const line of lines) {
      if (this.#awaited !== undefined && line.time <= time) {
        const counts = line.time === time || this.#awaited < count;
        if (counts && this.#awaited > 0 && --this.#awaited === 0) this.#awaited = undefined;
        continue;
      }
      if (this.#awaited) fresh.push(gapAt(line.time));
      this.#awaited = undefined;
      if (line.time > time) [time, count] = [line.time, 0];
      // A line of an earlier second would not come again.
      if (line.time >= secondOf(time)) count++;
      fresh.push(line);
    }
    this.#cursor = { ...this.#cursor, time, count };
    return fresh;
  }
}
