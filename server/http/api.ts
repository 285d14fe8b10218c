import { type Request, type Response, Router } from 'express';
import type { RouteContract } from '#core/api/common.ts';
import { type RouteName, routes } from '#core/api/routes.ts';
import type { Session } from '#core/api/session.ts';
import type { ClusterClient } from '../cluster/client.ts';
import type { AppOptions } from './app.ts';
import { handlers } from './handlers.ts';
import { checkedInput, readBody } from './input.ts';
import { notFound, sendEvents, sendJson, sendReply } from './reply.ts';
import { sandboxRouter } from './sandbox.ts';
import { tokenOf, type Visitor } from './visitor.ts';

/** The table's type ties each handler to its contract. A loop over it can no longer see that. */
type AnyHandler = (input: {
  client: ClusterClient;
  clientOf: (context: string) => ClusterClient;
  query: unknown;
  body: unknown;
  signal: AbortSignal;
}) => unknown;

type Reply = Response<unknown, { visitor: Visitor; route?: string; context?: string }>;

const SESSION_PATH = '/v1/contexts';

/** Everything under /api. No body is read before the token has been checked. */
export function apiRouter({ admit, guards, traffic, forge }: AppOptions): Router {
  const router = Router();
  router.use(async (request, response: Reply, next) => {
    const started = performance.now();
    void traffic.track(new Promise((resolve) => response.on('close', resolve)));
    response.on('finish', () => {
      const { route = 'other', context, visitor } = response.locals;
      const ms = Math.round(performance.now() - started);
      traffic.emit('answered', { route, context, user: visitor?.user, status: response.statusCode, ms });
    });
    guards.checkCaller(request);
    // The page asks for its session to learn whether its token still holds.
    response.locals.visitor = await admit(tokenOf(request), { fresh: request.path === SESSION_PATH });
    next();
  });

  router.get(SESSION_PATH, (_request, response: Reply) => {
    const { contexts, user } = response.locals.visitor;
    response.locals.route = 'GET /contexts';
    sendJson(response, {
      contexts: contexts.list(),
      current: contexts.current,
      problem: contexts.problem?.(),
      user,
    } satisfies Session);
  });

  for (const [route, contract] of Object.entries<RouteContract>(routes)) {
    const [method, path] = route.split(' ') as [string, string];
    const handle = handlers[route as RouteName] as AnyHandler;
    const verb = method.toLowerCase() as 'get' | 'post';

    const answer = async (request: Request, response: Reply): Promise<void> => {
      const { context } = request.params as { context: string };
      Object.assign(response.locals, { route, context });
      const clientOf = (name: string): ClusterClient => response.locals.visitor.contexts.client(name);
      const client = clientOf(context);
      const left = new AbortController();
      response.on('close', () => left.abort());
      if (response.closed) left.abort();
      const reply = handle({ client, clientOf, signal: left.signal, ...checkedInput(request, contract) });
      if (contract.streams) await sendEvents(response, reply as AsyncIterable<unknown>, left.signal);
      else await sendReply(response, reply as Promise<unknown>, left.signal);
    };
    // A write goes on after its caller has left, so the work is tracked as well as the reply.
    router[verb](`${SESSION_PATH}/:context${path}`, readBody, (request, response: Reply) =>
      traffic.track(answer(request, response)),
    );
  }
  if (forge) router.use('/v1/sandbox', sandboxRouter(forge));
  return router.use(notFound);
}
