import type { ErrorRequestHandler, RequestHandler, Response } from 'express';
import type { Logger } from 'pino';
import { Failure, FAILURE_STATUS } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import { BODY_LIMIT_MB } from './input.ts';

export function sendJson(response: Response, value: unknown): void {
  response.set('cache-control', 'no-store').type('json').send(stringifyJson(value));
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
      response.destroy();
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
