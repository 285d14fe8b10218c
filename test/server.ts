import { randomUUID } from 'node:crypto';
import { inject } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { type RouteName, routes } from '#core/api/routes.ts';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import { type ContextOptions, openContexts } from '#server/cluster/contexts.ts';
import { type ServerOptions, startServer } from '#server/http/server.ts';
import { admitOwner } from '#server/http/visitor.ts';
import { createLog } from '#server/log.ts';

type Options = ContextOptions & Pick<ServerOptions, 'host' | 'publicNames' | 'webRoot' | 'basePath'>;
type Input = { query?: object; body?: unknown; context?: string };

/** The real server on a free port. With no `kubeconfig` it serves the test sandbox. */
export async function startTestServer(options: Options = {}) {
  const contexts = openContexts({
    ...options,
    kubeconfig: options.kubeconfig ?? inject('sandbox').kubeconfig,
  });
  const token = randomUUID();
  const logLines: string[] = [];
  const log = createLog('trace', { write: (line) => logLines.push(line) });
  const server = await startServer({ ...options, admit: admitOwner(token, contexts), log, port: 0 });

  /** The status and the body, whatever they are. A stream's body is the list of its events. */
  async function send(route: RouteName, { query = {}, body, context = contexts.current! }: Input = {}) {
    const [method, path] = route.split(' ');
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
    const url = `${server.url}api/v1/contexts/${encodeURIComponent(context)}${path}?${search.toString()}`;
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(url, {
      method,
      headers,
      ...(body === undefined ? {} : { body: stringifyJson(body) }),
    });
    const text = await response.text();
    const streamed = response.headers.get('content-type') === 'application/x-ndjson';
    const reply = streamed ? text.trim().split('\n').map(parseJson) : parseJson(text);
    // docs/openapi.json is made from the contracts, so every reply in every test is held to them.
    const answers = streamed ? reply.filter((event) => event.type) : [reply];
    if (response.ok) for (const answer of answers) routes[route].reply.parse(answer);
    return { status: response.status, body: reply };
  }

  /** As the browser's `call`: the reply, or a thrown Failure that also has the `status`. */
  async function call(route: RouteName, input?: Input) {
    const { status, body } = await send(route, input);
    if (status === 200) return body;
    const { code, message, ...details } = body.error;
    throw Object.assign(new Failure(code, message, details), { status });
  }

  return { ...server, token, logLines, send, call };
}
