import { Readable } from 'node:stream';

/** The events that `work` emits. Its signal aborts with the given one, or when the reader leaves the loop. */
export async function* eventsOf<Event>(
  work: (emit: (event: Event) => void, signal: AbortSignal) => Promise<void>,
  signal?: AbortSignal,
): AsyncGenerator<Event> {
  const left = new AbortController();
  const events = new Readable({ objectMode: true, read: () => {} });
  const finished = work(
    (event) => events.push(event),
    AbortSignal.any(signal ? [signal, left.signal] : [left.signal]),
  );
  const end = (): boolean => events.push(null);
  finished.then(end, end);
  try {
    yield* events;
    await finished;
  } finally {
    left.abort();
  }
}
