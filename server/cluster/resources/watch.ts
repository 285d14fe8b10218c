import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { Failure } from '#core/api/failure.ts';
import { parseJson } from '#core/json/text.ts';
import { type JsonObject, numberAt, objectAt, stringAt } from '#core/json/value.ts';
import type { ClusterClient, ClusterRequest } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';

export interface WatchEvent {
  /** ADDED, MODIFIED, DELETED or BOOKMARK. */
  type: string;
  object: JsonObject;
  /** The length of the event's JSON. */
  size: number;
}

interface WatchOptions {
  resourceVersion: string;
  seconds: number;
  signal: AbortSignal;
  onOpen(): void;
  onEvent(event: WatchEvent): void;
}

function parseEvent(line: string): WatchEvent {
  const event = parseJson(line);
  const type = stringAt(event, 'type') ?? '';
  const object = objectAt(event, 'object');
  if (type === 'ERROR') throw new ClusterError(numberAt(object, 'code') ?? 500, object);
  return { type, object, size: line.length };
}

/** Runs one watch until the server ends it. Throws if it is refused, breaks, reports an error or falls silent. */
export async function watch(
  client: ClusterClient,
  request: ClusterRequest,
  options: WatchOptions,
): Promise<void> {
  const { resourceVersion, seconds, signal } = options;
  signal.throwIfAborted();
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  signal.addEventListener('abort', hangUp);
  const silence = setTimeout(hangUp, seconds * 1500);
  let stream: Readable | undefined;
  try {
    stream = await client.stream({
      ...request,
      query: {
        ...request.query,
        watch: 'true',
        allowWatchBookmarks: 'true',
        resourceVersion,
        timeoutSeconds: String(seconds),
      },
      signal: connection.signal,
    });
    options.onOpen();
    for await (const line of createInterface({ input: stream, signal: connection.signal })) {
      silence.refresh();
      options.onEvent(parseEvent(line));
    }
    connection.signal.throwIfAborted();
  } catch (error) {
    if (connection.signal.aborted) throw new Failure('unavailable', 'The cluster stopped answering.');
    throw error instanceof Failure
      ? error
      : new Failure('unavailable', 'The connection to the cluster broke.');
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', hangUp);
    stream?.destroy();
  }
}
