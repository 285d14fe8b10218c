import { Failure, isFailure } from '#core/api/failure.ts';
import type { LogLine } from '#core/api/logs.ts';
import { LineReader, splitTimestamp } from '#core/logs/lines.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

/** A quiet log and a dead connection look the same, so a read that brings nothing for this long is ended. */
const SILENCE_MS = 60_000;

interface LogRequest {
  namespace: string;
  pod: string;
  query: Record<string, string | undefined>;
  /** For lines that come before any timestamp. */
  startedAt: string;
  /** The run is over, so a last line needs no line break to be whole. */
  ended: boolean;
  signal: AbortSignal;
  onOpen(): void;
}

/** One request for a container's log. It reads from the cluster no faster than its lines are taken. */
export async function* readLog(client: ClusterClient, request: LogRequest): AsyncGenerator<LogLine[]> {
  const { namespace, pod, query, signal } = request;
  signal.throwIfAborted();
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  signal.addEventListener('abort', hangUp);
  const silence = setTimeout(hangUp, SILENCE_MS);
  const reader = new LineReader(request.startedAt);
  let opened = false;
  try {
    const stream = await client.stream({
      path: ['api', 'v1', 'namespaces', namespace, 'pods', pod, 'log'],
      query: { ...query, timestamps: 'true' },
      accept: '*/*',
      signal: connection.signal,
    });
    opened = true;
    request.onOpen();
    for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) {
      silence.refresh();
      yield reader.read(text);
    }
  } catch (error) {
    if (isFailure(error)) throw error;
    if (!connection.signal.aborted) throw new Failure('unavailable', 'The connection to the cluster broke.');
    if (opened && query.follow) return;
    throw new Failure('unavailable', 'Its Node did not send the log in time.');
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', hangUp);
  }
  const { unfinished } = reader;
  // A kubelet that fails after its 200 says why in place of a line, as when the log has been removed.
  if (/^\D/.test(unfinished) && !splitTimestamp(unfinished).time)
    throw new Failure('not-found', unfinished.slice(0, 300));
  if (unfinished && request.ended) yield reader.read('\n');
}
