import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, type FailureBody, isFailure } from '#core/api/failure.ts';
import type { LogChunk, LogCursor, LogLine, LogSource, LogSourceStatus } from '#core/api/logs.ts';
import { backOff } from '#core/list/back-off.ts';
import type { LoggedContainer, Run } from '#core/logs/containers.ts';
import { Continuation, gapAt } from '#core/logs/cursor.ts';
import { LOG_LIMITS } from '#core/logs/limits.ts';
import { splitTimestamp } from '#core/logs/lines.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';
import { readLog } from './read-log.ts';

interface TailOptions {
  client: ClusterClient;
  namespace: string;
  previous?: boolean;
  sinceSeconds?: number;
  cursor?: LogCursor;
  /** The most lines to fetch at the start. */
  history: number;
  /** Resolves when there is room for more. */
  put(chunk: LogChunk): Promise<void>;
  onStatus(): void;
}

/** A Pod that has only lost its labels would write on for ever. */
const DRAIN_MS = 10_000;
/** A read that lasted this long did not fail, though it brought nothing. */
const STEADY_MS = 5000;

const startOf = ({ startedAt }: Run): string => splitTimestamp(startedAt).time ?? '';

/** Reads one container's log, each line once, through cuts and restarts. */
export class ContainerTail {
  /** Its history has been read, or cannot be. */
  caughtUp = false;
  readonly #options: TailOptions;
  readonly #source: LogSource;
  readonly #stopper = new AbortController();
  #container: LoggedContainer;
  #cursor: LogCursor | undefined;
  /** The run that has been read to its end. */
  #finished: number | undefined;
  #error: FailureBody | undefined;
  #hasHistory = false;
  #failures = 0;
  #deleted = false;
  #wake: (() => void) | undefined;

  constructor(container: LoggedContainer, options: TailOptions) {
    this.#source = { id: container.id, pod: container.pod, container: container.container };
    this.#container = container;
    this.#options = options;
    this.#cursor = options.cursor;
  }

  get status(): LogSourceStatus {
    if (this.#wanted) return { ...this.#source, error: this.#error };
    const { waitingFor } = this.#container;
    const absent = this.#options.previous
      ? 'No previous run'
      : `Not started${waitingFor ? ` (${waitingFor})` : ''}`;
    return { ...this.#source, absent };
  }

  get #wanted(): Run | undefined {
    return this.#options.previous ? this.#container.previous : this.#container.latest;
  }

  update(container: LoggedContainer): void {
    this.#container = container;
    this.#wake?.();
  }

  /** The Pod is gone. Its last lines may still be on their way, so the read under way goes on. */
  drain(): void {
    this.#deleted = true;
    this.#wake?.();
    setTimeout(() => this.#stopper.abort(), DRAIN_MS).unref();
  }

  stop(): void {
    this.#stopper.abort();
    this.drain();
  }

  /** Resolves once drained or stopped, and never rejects. */
  async run(): Promise<void> {
    while (!this.#deleted) {
      try {
        await this.#step();
      } catch (error) {
        const failure = isFailure(error) ? error : new Failure('internal', String(error));
        this.#report(failure.toBody());
        this.#settle();
        await (isFailure(error, 'forbidden') ? this.#nextUpdate() : this.#rest());
      }
    }
  }

  async #step(): Promise<void> {
    const run = this.#wanted;
    if (!run || run.number === this.#finished) {
      this.#settle();
      return this.#nextUpdate();
    }
    if (this.#cursor && this.#cursor.run !== run.number) await this.#crossRestart(this.#cursor, run);
    // The history is a request of its own, because only its end tells an empty log from a slow one.
    const follow = this.#hasHistory && !run.end;
    const began = Date.now();
    await this.#read(run, { follow, previous: this.#options.previous });
    this.#hasHistory = true;
    this.#settle();
    if (Date.now() - began > STEADY_MS) this.#failures = 0;
    if (follow) await this.#rest();
  }

  /** Reads what is left of the cursor's run, if the kubelet still has it, and marks the start of the next. */
  async #crossRestart(cursor: LogCursor, next: Run): Promise<void> {
    const { previous } = this.#container;
    const left = previous?.number === cursor.run ? previous : undefined;
    // If this fails, the note below says so.
    if (left && this.#finished !== left.number) await this.#read(left, { previous: true }).catch(() => {});
    const whole = this.#finished === cursor.run && next.number === cursor.run + 1;
    const time = startOf(next);
    const text = `The container restarted${left ? ` (${left.end})` : ''}.`;
    const notes: LogLine[] = [...(whole ? [] : [gapAt(time)]), { time, text, note: true }];
    // The time stays: a Pod's status can lag, and then lines of this run have been read already.
    await this.#put(notes, { run: next.number, time: this.#cursor?.time ?? '', count: 0 });
  }

  async #read(run: Run, { follow, previous }: { follow?: boolean; previous?: boolean }): Promise<void> {
    const { client, namespace, sinceSeconds, history } = this.#options;
    const continuation = new Continuation(this.#cursor ?? { run: run.number, time: '', count: 0 });
    const { sinceTime, cursor } = continuation;
    // After a long cut there is no use in catching up on more than the page keeps.
    const tailLines = this.#cursor || follow ? LOG_LIMITS.lines : history;
    const batches = readLog(successorOf(client), {
      namespace,
      pod: this.#source.pod,
      query: {
        container: this.#source.container,
        follow: follow ? 'true' : undefined,
        previous: previous ? 'true' : undefined,
        tailLines: String(tailLines),
        ...(sinceTime ? { sinceTime } : { sinceSeconds: sinceSeconds?.toString() }),
      },
      startedAt: startOf(run),
      ended: !!run.end,
      signal: this.#stopper.signal,
      onOpen: () => follow && this.#report(undefined),
    });
    let count = 0;
    for await (const lines of batches) {
      count += lines.length;
      const fresh = continuation.take(lines);
      if (fresh.length === 0) continue;
      this.#failures = 0;
      await this.#put(fresh, continuation.cursor);
    }
    if (!follow && cursor.count === 0 && count >= tailLines) await this.#put([], continuation.cursor, true);
    if (run.end) this.#finished = run.number;
    this.#report(undefined);
  }

  #put(lines: LogLine[], cursor: LogCursor, clipped?: boolean): Promise<void> {
    this.#cursor = cursor;
    return this.#options.put({ source: this.#source, lines, cursor, clipped });
  }

  #report(error: FailureBody | undefined): void {
    if (error?.message === this.#error?.message) return;
    this.#error = error;
    this.#options.onStatus();
  }

  #settle(): void {
    if (this.caughtUp) return;
    this.caughtUp = true;
    this.#options.onStatus();
  }

  async #nextUpdate(): Promise<void> {
    if (!this.#deleted) await new Promise<void>((resolve) => (this.#wake = resolve));
  }

  /** Backs off, unless the Pod changes first. */
  async #rest(): Promise<void> {
    await Promise.race([sleep(backOff(this.#failures++), undefined, { ref: false }), this.#nextUpdate()]);
  }
}
