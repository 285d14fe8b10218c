import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Credential } from '#server/cluster/auth/credentials.ts';
import type { ClusterClient, ClusterRequest } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { Denial } from '#server/cluster/denial.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { memoryRecord } from '#server/record/memory.ts';
import type { Connection } from './connection.ts';
import { Liveness } from './liveness.ts';
import { mayWrite } from './read-only.ts';
import { bodyOf, readRefusal, readReply } from './reply.ts';
import { type Scrubber, scrubberFor } from './scrubber.ts';

/** Half of a surrogate pair cannot be encoded. */
const NOT_A_SEGMENT = /^\.{0,2}$|\/|\p{Surrogate}/u;

/** The path and query of a request. The API server decodes `%2F` before it routes, so encoding is not enough. */
function requestPath({ path, query = {} }: ClusterRequest): string {
  const refused = path.find((segment) => NOT_A_SEGMENT.test(segment));
  if (refused !== undefined) {
    const rule = 'A name cannot be empty, "." or "..", or contain "/".';
    throw new Failure('bad-request', `${JSON.stringify(refused)} is not a valid name. ${rule}`);
  }
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) if (value !== undefined) search.set(key, value);
  return `/${path.map(encodeURIComponent).join('/')}${search.size > 0 ? `?${search.toString()}` : ''}`;
}

/** Just over the API server's own limit, so that its explanation arrives first. */
const TIMEOUT_MS = 65_000;
const MAX_ATTEMPTS = 5;
const MAX_RETRY_AFTER_SECONDS = 10;

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  EPIPE: 'the connection was cut',
  ENOTFOUND: 'its name was not found',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ETIMEDOUT: 'it did not answer in time',
};

/** Errors that only arise before anything was sent. */
const NOT_SENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);

/** Refused a connection, and has allowed nothing since. A new API server forbids all until it has read its roles. */
const restarting = new WeakSet<Connection>();
const RESTART_WAIT_MS = 1000;

type NetworkError = NodeJS.ErrnoException & { reusedSocket?: boolean };

/** How long a request is waited for: up to `timeoutMs`, and unless it is a write, only while the server shows signs of life. */
interface Patience {
  timeoutMs: number;
  liveness: Liveness;
}

export function createClient(
  identity: Omit<ClusterClient, 'request' | 'stream' | 'record'> & Partial<Pick<ClusterClient, 'record'>>,
  connection: Connection,
  { timeoutMs = TIMEOUT_MS, liveness = new Liveness(connection) }: Partial<Patience> = {},
): ClusterClient {
  async function perform<Result>(
    request: ClusterRequest,
    read: (response: IncomingMessage, scrubber: Scrubber) => Result | Promise<Result>,
  ): Promise<Result> {
    const scrubber = await scrubberFor(request, ask);
    try {
      return await read(await exchange(connection, request, scrubber, { timeoutMs, liveness }), scrubber);
    } catch (error) {
      request.signal?.throwIfAborted();
      throw error instanceof Failure ? error : unreachable(error as NetworkError, connection, request);
    }
  }

  const ask: ClusterClient['request'] = (request) =>
    perform(request, async (response, scrubber) => scrubber.reply(await readReply(response)));

  return {
    record: memoryRecord(),
    ...identity,
    request: ask,
    // A watch may rightly be silent for any length of time.
    stream: (request) => perform(request, (response) => bodyOf(response.setTimeout(0))),
  };
}

/** Sends again only what the cluster is known not to have acted on, or what changes nothing. */
async function exchange(
  connection: Connection,
  request: ClusterRequest,
  scrubber: Scrubber,
  patience: Patience,
): Promise<IncomingMessage> {
  let renewed = false;
  for (let attempt = 1; ; attempt++) {
    const mayRetry = attempt < MAX_ATTEMPTS;
    const mayBeStarting = restarting.has(connection);
    const credential = await connection.credentials.get();
    const response = await send(connection, credential, request, patience).catch((error: NetworkError) => {
      if (error.code === 'ECONNREFUSED') restarting.add(connection);
      const closedWhileIdle = error.reusedSocket && error.code === 'ECONNRESET';
      if (!closedWhileIdle || !mayRetry || mayWrite(request)) throw error;
    });
    if (!response) continue;
    const { statusCode = 0, headers } = response;
    if (statusCode >= 200 && statusCode < 300) {
      restarting.delete(connection);
      return response;
    }

    const refusal = await readRefusal(response, request, scrubber);
    if (refusal instanceof Denial) throw refusal;
    const wait = Number(headers['retry-after']);
    if (statusCode === 401 && !renewed) {
      connection.credentials.reject(credential);
      renewed = true;
    } else if (mayRetry && wait <= MAX_RETRY_AFTER_SECONDS && isWorthRepeating(request, refusal)) {
      await sleep(wait * 1000, undefined, { signal: request.signal });
    } else if (statusCode === 403 && mayRetry && mayBeStarting) {
      await sleep(RESTART_WAIT_MS, undefined, { signal: request.signal });
    } else {
      if (statusCode === 403) restarting.delete(connection);
      throw refusal;
    }
  }
}

/**
 * client-go obeys `Retry-After` on a 429 and on any 5xx. But a gateway or etcd may fail after a change is stored,
 * so a write is repeated only if it was turned away at the door, as by an API server that is shutting down.
 */
function isWorthRepeating(request: ClusterRequest, refusal: Failure): boolean {
  if (!(refusal instanceof ClusterError)) return false;
  const { httpStatus, status } = refusal;
  if (httpStatus === 429) return true;
  return httpStatus >= 500 && (!mayWrite(request) || status.reason === 'ServiceUnavailable');
}

function send(
  connection: Connection,
  credential: Credential,
  request: ClusterRequest,
  { timeoutMs, liveness }: Patience,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const { method = 'GET', accept = 'application/json', contentType = 'application/json', signal } = request;
    signal?.throwIfAborted();
    const body = request.body === undefined ? undefined : Buffer.from(stringifyJson(request.body));
    const headers = { accept, ...(body && { 'content-type': contentType, 'content-length': body.length }) };
    const outgoing = connection.open(credential, method, requestPath(request), headers);

    let response: IncomingMessage | undefined;
    const stop = (error: Error): void => {
      (response ?? outgoing).destroy(error);
      reject(error);
    };
    const timeOut = (): void => stop(Object.assign(new Error('Timed out'), { code: 'ETIMEDOUT' }));
    const abort = (): void => stop(signal?.reason as Error);
    // The socket's own time-out does not cover waiting for a proxy to open the tunnel.
    const timer = setTimeout(timeOut, timeoutMs).unref();
    // To cut off a write would not stop it, and would only hide how it ends.
    const endWait = mayWrite(request) ? undefined : liveness.wait(credential, timeOut);

    signal?.addEventListener('abort', abort);
    outgoing.on('close', () => {
      clearTimeout(timer);
      endWait?.();
      signal?.removeEventListener('abort', abort);
    });
    outgoing.on('error', (error) => reject(Object.assign(error, { reusedSocket: outgoing.reusedSocket })));
    outgoing.on('response', (incoming) => {
      clearTimeout(timer);
      endWait?.();
      liveness.heard();
      response = incoming.setTimeout(timeoutMs, timeOut);
      resolve(response);
    });
    outgoing.end(body);
  });
}

function unreachable(error: NetworkError, { origin }: Connection, request: ClusterRequest): Failure {
  const code = error.code ?? '';
  const message = `Cannot reach the cluster at ${origin}: ${CAUSES[code] ?? error.message}.`;
  return mayWrite(request) && !NOT_SENT.has(code)
    ? new Unconfirmed(message)
    : new Failure('unavailable', message);
}
