import { once } from 'node:events';
import { PassThrough } from 'node:stream';

/** Resolves once the reader has room for more. Rejects when the work is stopped, or `until` aborts. */
type CaughtUp = (until?: AbortSignal) => Promise<void>;

/**
 * The events that `work` emits. Its signal aborts with the given one, or when the reader leaves the loop.
 * Work whose events grow with the cluster awaits `caughtUp`, so that they do not pile up for a slow reader.
 */
export async function* eventsOf<Event>(
  work: (emit: (event: Event) => void, signal: AbortSignal, caughtUp: CaughtUp) => Promise<void>,
  signal?: AbortSignal,
): AsyncGenerator<Event> {
  const left = new AbortController();
  const stopped = AbortSignal.any(signal ? [signal, left.signal] : [left.signal]);
  const events = new PassThrough({ objectMode: true }).setMaxListeners(0);
  function emit(event: Event): void {
    if (events.writable) events.write(event);
  }
  async function caughtUp(until = stopped): Promise<void> {
    if (events.writableNeedDrain) await once(events, 'drain', { signal: AbortSignal.any([stopped, until]) });
  }
  const finished = work(emit, stopped, caughtUp);
  const end = (): unknown => events.end();
  finished.then(end, end);
  try {
    yield* events;
    await finished;
  } finally {
    left.abort();
  }
}
