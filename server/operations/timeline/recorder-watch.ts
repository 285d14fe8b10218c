import type { Failure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, resourceVersionOf } from '#core/object/identity.ts';
import { type Collection, isRefusal, itemsOf, type Sink } from '#server/cluster/resources/reflector.ts';
import type { WatchEvent } from '#server/cluster/resources/watch.ts';
import type { Versions } from './recorder-versions.ts';

/** A watch that has just opened may yet be refused with a 410, or be replaying what it missed. */
const CATCH_UP_MS = 1500;

/** A time in which no version was missed, in milliseconds. */
export interface Span {
  from: number;
  to: number;
}

/** Where a watch stood, so that a later run can go on from there. */
export interface Cursor extends Span {
  resourceVersion: string;
}

interface Duties {
  wants(name: string): boolean;
  /** Whether the sink may go on. */
  isCurrent(): boolean;
  /** A list has ended, or the watch has opened or failed. */
  onState(): void;
  /** The span is about to give way to a new one. */
  onBreak(): void;
  onGrowth(): void;
}

/** Feeds one list-and-watch into `Versions`, and knows for how long it has missed nothing. */
export class RecordingWatch implements Sink {
  readonly needsEveryVersion = true;
  readonly resumeFrom: string | undefined;
  readonly stopper = new AbortController();
  /** It has been answered once, for good or ill. */
  settled = false;
  /** Why it does not see every version now. */
  trouble: { message: string; lasting: boolean } | undefined;
  readonly #collection: Collection;
  readonly #versions: Versions;
  readonly #duties: Duties;
  #cursor: Cursor | undefined;
  #openedAt: number | undefined;
  #interrupted: boolean;
  #list = { askedAt: Date.now(), from: 0, names: new Set<string>() };

  constructor(collection: Collection, versions: Versions, duties: Duties, cursor?: Cursor) {
    this.#collection = collection;
    this.#versions = versions;
    this.#duties = duties;
    this.#cursor = cursor;
    this.#interrupted = cursor !== undefined;
    this.resumeFrom = cursor?.resourceVersion;
  }

  get isLive(): boolean {
    return this.#openedAt !== undefined;
  }

  /** It ends when the cluster was last heard from, since a dead connection looks like a quiet one. */
  get cursor(): Cursor | undefined {
    this.#trustIfSteady();
    return this.#cursor;
  }

  onPage(page: JsonObject, { first, last }: { first: boolean; last: boolean }): void {
    if (!this.#isWanted()) return;
    if (first) this.#list = { ...this.#list, from: Date.now(), names: new Set() };
    const { askedAt, from, names } = this.#list;
    const gap = { askedAt, since: this.#cursor?.to };
    for (const object of itemsOf(page, this.#collection)) {
      const { name } = refOf(object);
      names.add(name);
      if (this.#duties.wants(name)) this.#versions.found(object, gap);
    }
    this.#duties.onGrowth();
    if (!last || this.stopper.signal.aborted) return;
    this.#versions.missing((name) => this.#duties.wants(name) && !names.has(name), gap);
    names.clear();
    if (this.#cursor) this.#duties.onBreak();
    this.#cursor = { from, to: from, resourceVersion: resourceVersionOf(page) };
    this.#interrupted = false;
  }

  onEvent({ type, object }: WatchEvent): void {
    const { cursor } = this;
    if (!cursor || !this.#isWanted()) return;
    if (type !== 'BOOKMARK' && this.#duties.wants(refOf(object).name))
      this.#versions.received(type, object, this.#interrupted ? cursor.to : undefined);
    this.#cursor = { ...cursor, resourceVersion: resourceVersionOf(object) };
    if (!this.#interrupted) this.#reach(Date.now());
    if (type === 'ADDED') this.#duties.onGrowth();
  }

  onLive(polled: boolean): void {
    // The watch before this one ran to its end.
    if (this.isLive) this.caughtUp();
    this.#openedAt = polled ? undefined : Date.now();
    this.#list.askedAt = Date.now();
    this.#settle(polled ? { message: 'It cannot be watched.', lasting: true } : undefined);
  }

  onFault(failure: Failure): void {
    this.#trustIfSteady();
    this.#openedAt = undefined;
    this.#interrupted = true;
    this.#list.askedAt = Date.now();
    this.#settle({ message: failure.message, lasting: isRefusal(failure) });
  }

  /** Takes an open watch to have said all that has happened until now. */
  caughtUp(): void {
    if (this.cursor && this.isLive && !this.#interrupted) this.#reach(Date.now());
  }

  #trustIfSteady(): void {
    if (this.#openedAt === undefined || Date.now() - this.#openedAt < CATCH_UP_MS) return;
    this.#interrupted = false;
    this.#reach(this.#openedAt);
  }

  #reach(time: number): void {
    if (this.#cursor && time > this.#cursor.to) this.#cursor = { ...this.#cursor, to: time };
  }

  #isWanted(): boolean {
    return this.#duties.isCurrent() && !this.stopper.signal.aborted;
  }

  #settle(trouble: RecordingWatch['trouble']): void {
    this.trouble = trouble;
    this.settled = true;
    if (this.#isWanted()) this.#duties.onState();
  }
}

/** The time in which none of the watches missed anything. If there is none, it ends before it begins. */
export function commonSpan(watches: (RecordingWatch | undefined)[]): Span {
  const spans = watches.map((watch) => watch?.cursor ?? { from: Infinity, to: 0 });
  return { from: Math.max(...spans.map(({ from }) => from)), to: Math.min(...spans.map(({ to }) => to)) };
}
