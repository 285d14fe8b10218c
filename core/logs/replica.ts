import type { Failure } from '#core/api/failure.ts';
import type { LogChunk, LogCursor, LogLine, LogScope, LogSource, LogsQuery } from '#core/api/logs.ts';
import type { TopicStatus, TopicUpdate } from '#core/api/socket.ts';
import { gapAt } from './cursor.ts';
import { LOG_LIMITS } from './limits.ts';

export interface LogEntry extends LogLine {
  source: LogSource;
  /** Its time, raised where needed to keep the order in which its container wrote. */
  order: string;
}

export interface LogSnapshot extends TopicStatus {
  /** Oldest first. */
  entries: readonly LogEntry[];
  scope?: LogScope;
  /** How many of the oldest lines made room for newer ones. */
  dropped: number;
  /** Some container has earlier lines than were asked for. */
  clipped: boolean;
  behind?: boolean;
}

export const NO_LOG_YET: LogSnapshot = { state: 'loading', entries: [], dropped: 0, clipped: false };

const byOrder = (a: LogEntry, b: LogEntry): number => (a.order < b.order ? -1 : Number(a.order > b.order));

/** The page's copy of some containers' logs, merged by time, within a fixed size. */
export class LogReplica {
  snapshot = NO_LOG_YET;
  readonly #places = new Map<string, { source: LogSource; cursor: LogCursor; order: string }>();
  #resuming = false;
  #characters = 0;

  apply({ chunks = [], scope, status, behind }: TopicUpdate<'logs'>): void {
    const { snapshot } = this;
    const fresh = chunks.flatMap((chunk) => this.#entriesOf(chunk));
    const merged = this.#merge(scope ? fresh.concat(this.#forgetAllBut(scope.sources)) : fresh);
    const excess = this.#shed(merged);
    this.snapshot = {
      ...status,
      entries: excess > 0 ? merged.slice(excess) : merged,
      scope: scope ?? snapshot.scope,
      dropped: snapshot.dropped + excess,
      clipped: snapshot.clipped || chunks.some(({ clipped }) => clipped),
      behind,
    };
  }

  startOver(): void {
    this.#resuming = true;
  }

  interrupt(error: Failure): void {
    this.startOver();
    this.snapshot = {
      ...this.snapshot,
      state: this.snapshot.scope ? 'stale' : 'failed',
      error: error.toBody(),
    };
  }

  resume(): Partial<LogsQuery> {
    return { cursors: Object.fromEntries([...this.#places].map(([id, { cursor }]) => [id, cursor])) };
  }

  #entriesOf({ source, lines, cursor }: LogChunk): LogEntry[] {
    let order = this.#places.get(source.id)?.order ?? '';
    const entries = lines.map(({ time, text, styles, note }) => {
      if (time > order) order = time;
      this.#characters += text.length;
      return { time, text, styles, note, source, order };
    });
    this.#places.set(source.id, { source, cursor, order });
    return entries;
  }

  /** New lines mostly belong near the end, so only that part is sorted. */
  #merge(fresh: LogEntry[]): readonly LogEntry[] {
    const { entries } = this.snapshot;
    const [first] = fresh.sort(byOrder);
    if (!first) return entries;
    const settled = entries.findLastIndex(({ order }) => order <= first.order) + 1;
    return entries.slice(0, settled).concat(entries.slice(settled).concat(fresh).sort(byOrder));
  }

  /** How many of the oldest must go. */
  #shed(entries: readonly LogEntry[]): number {
    let count = 0;
    while (entries.length - count > LOG_LIMITS.lines || this.#characters > LOG_LIMITS.characters)
      this.#characters -= entries[count++]?.text.length ?? 0;
    return count;
  }

  /** Gives a note for each container that went while the connection was lost, and took its last lines with it. */
  #forgetAllBut(sources: LogSource[]): LogEntry[] {
    const ids = new Set(sources.map(({ id }) => id));
    const gone = [...this.#places.values()].filter(({ source }) => !ids.has(source.id));
    const notes = this.#resuming
      ? gone.flatMap((place) => this.#entriesOf({ ...place, lines: [gapAt(place.order)] }))
      : [];
    for (const { source } of gone) this.#places.delete(source.id);
    this.#resuming = false;
    return notes;
  }
}
