import { Router } from 'express';
import type { Logger } from 'pino';
import type { RouteContract } from '#core/api/common.ts';
import { type RouteName, routes } from '#core/api/routes.ts';
import type { Session } from '#core/api/session.ts';
import type { ClusterClient } from '../cluster/client.ts';
import type { Contexts } from '../cluster/contexts.ts';
import { bearerToken, type Guards } from './guards.ts';
import { handlers } from './handlers.ts';
import { checkedInput, readBody } from './input.ts';
import { notFound, sendEvents, sendJson } from './reply.ts';

/** The table's type ties each handler to its contract. A loop over it can no longer see that. */
type AnyHandler = (input: {
  client: ClusterClient;
  query: unknown;
  body: unknown;
  signal: AbortSignal;
}) => unknown;

/** Everything under /api. No body is read before the token has been checked. */
export function apiRouter(contexts: Contexts, guards: Guards, log: Logger): Router {
  const router = Router();
  router.use((request, _response, next) => {
    guards.checkToken(bearerToken(request));
    next();
  });

  router.get('/v1/contexts', (_request, response) => {
    sendJson(response, {
      contexts: contexts.list(),
      current: contexts.current,
      problem: contexts.problem?.(),
    } satisfies Session);
  });

  for (const [route, contract] of Object.entries<RouteContract>(routes)) {
    const [method, path] = route.split(' ') as [string, string];
    const handle = handlers[route as RouteName] as AnyHandler;
    const verb = method.toLowerCase() as 'get' | 'post';

    router[verb](`/v1/contexts/:context${path}`, readBody, async (request, response) => {
      const { context } = request.params as { context: string };
      const started = Date.now();
      response.on('finish', () => {
        log.info({ route, context, status: response.statusCode, ms: Date.now() - started }, 'request');
      });
      const client = contexts.client(context);
      const left = new AbortController();
      response.on('close', () => left.abort());
      const reply = handle({ client, signal: left.signal, ...checkedInput(request, contract) });
      if (contract.streams) await sendEvents(response, reply as AsyncIterable<unknown>, left.signal);
      else sendJson(response, await reply);
    });
  }
  return router.use(notFound);
}
