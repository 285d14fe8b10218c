import { once } from 'node:events';
import type { ErrorRequestHandler, RequestHandler, Response } from 'express';
import type { Logger } from 'pino';
import { Failure, FAILURE_STATUS } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import { BODY_LIMIT_MB } from './input.ts';

export function sendJson(response: Response, value: unknown): void {
  response.set('cache-control', 'no-store').type('json').send(stringifyJson(value));
}

/** The status waits for the first event, so that a failure before it is an ordinary one. */
export async function sendEvents(
  response: Response,
  events: AsyncIterable<unknown>,
  left: AbortSignal,
): Promise<void> {
  // The last header asks a proxy in front not to hold events back.
  const headers = {
    'content-type': 'application/x-ndjson',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  };
  try {
    for await (const event of events) {
      if (!response.headersSent) response.writeHead(200, headers);
      if (!response.write(`${stringifyJson(event)}\n`)) await once(response, 'drain', { signal: left });
    }
    response.end();
  } catch (error) {
    if (!left.aborted) throw error;
  }
}

/** Work that stopped because its caller left has not failed. */
export async function sendReply(
  response: Response,
  reply: Promise<unknown>,
  left: AbortSignal,
): Promise<void> {
  try {
    sendJson(response, await reply);
  } catch (error) {
    if (!left.aborted || error !== left.reason) throw error;
  }
}

export const notFound: RequestHandler = ({ method, baseUrl, path }) => {
  throw new Failure('not-found', `There is no ${method} ${baseUrl}${path}.`);
};

export function sendFailure(log: Logger): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    const failure = asFailure(error);
    if (failure.code === 'internal')
      log.error({ err: error, method: request.method, path: request.path }, 'bug');
    if (response.headersSent) {
      response.end(`${stringifyJson({ error: failure.toBody() })}\n`);
      return;
    }
    if (FAILURE_STATUS[failure.code] === 401) response.set('www-authenticate', 'Bearer');
    sendJson(response.status(FAILURE_STATUS[failure.code]), { error: failure.toBody() });
  };
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  // Express marks what it cannot read with a status.
  const status = error instanceof Error && 'status' in error ? Number(error.status) : 500;
  if (status === 413)
    return new Failure('too-large', `The request is over the limit of ${BODY_LIMIT_MB} MB.`);
  if (status < 500)
    return new Failure('bad-request', `The request cannot be read: ${(error as Error).message}.`);
  return new Failure('internal', 'Kadastre met a bug. Its log says where.');
}
