import { Failure, type FailureBody } from '#core/api/failure.ts';
import type { BodyOf, QueryOf, ReplyOf, RouteName, StreamName } from '#core/api/routes.ts';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import { apiUrl } from './base.ts';
import { describeBroken } from './broken-rules.ts';
import { token } from './token.ts';
import { announceWrite } from './writes.ts';

interface CallOptions<Name extends RouteName> {
  query?: QueryOf<Name>;
  body?: BodyOf<Name>;
  signal?: AbortSignal;
}

const unreachable = (): Failure =>
  new Failure('unavailable', 'Kadastre’s server does not answer. Check that it is still running.');

/** A connection may break before the reply or in the middle of it. */
function orUnreachable<Value>(transfer: Promise<Value>, signal?: AbortSignal | null): Promise<Value> {
  return transfer.catch((error: unknown) => {
    throw signal?.aborted ? error : unreachable();
  });
}

function failureOf({ code, message, ...details }: FailureBody): Failure {
  return new Failure(code, details.broken ? describeBroken(details.broken) : message, details);
}

type Init = Omit<RequestInit, 'headers'> & { token?: string };

const refusalListeners = new Set<() => void>();

/** Tells of each request that is refused for its token, until the returned function is called. */
export function onRefusal(listener: () => void): () => void {
  refusalListeners.add(listener);
  return () => refusalListeners.delete(listener);
}

async function send(url: URL, { token: bearer = token(), ...init }: Init): Promise<Response> {
  const headers = {
    // Asked for JSON, a sign-in proxy answers 401 in place of its page.
    accept: 'application/json',
    'content-type': 'application/json',
    ...(bearer && { authorization: `Bearer ${bearer}` }),
  };
  const response = await orUnreachable(fetch(url, { ...init, headers, redirect: 'manual' }), init.signal);
  const isJson = response.headers.get('content-type')?.includes('json');
  if (response.ok && isJson) return response;

  // Kadastre redirects no API request, so that is a proxy sending the user to sign in.
  const refused = response.status === 401 || response.type === 'opaqueredirect';
  if (refused) for (const listener of refusalListeners) listener();
  const text = isJson ? await orUnreachable(response.text(), init.signal) : '';
  const { error } = parseJson(text || '{}') as { error?: FailureBody };
  if (error?.code) throw failureOf(error);
  if (refused) throw new Failure('unauthorized', 'Your sign-in has expired.');
  throw new Failure('unavailable', `Kadastre’s server answered with status ${response.status}.`);
}

function requestFor<Name extends RouteName>(
  context: string,
  route: Name,
  { query, body, signal }: CallOptions<Name>,
): [URL, RequestInit] {
  const [method, path] = route.split(' ');
  const url = apiUrl(`/contexts/${encodeURIComponent(context)}${path}`);
  for (const [key, value] of Object.entries<string | number | boolean | undefined>(query ?? {})) {
    if (value !== undefined) url.searchParams.set(key, String(value));
  }
  return [url, { method, signal, body: body === undefined ? undefined : stringifyJson(body) }];
}

export async function request<Reply>(url: URL, init: Init = {}): Promise<Reply> {
  return parseJson(await orUnreachable((await send(url, init)).text(), init.signal)) as Reply;
}

/** Calls a route of one context. Throws a Failure. */
export async function call<Name extends RouteName>(
  context: string,
  route: Name,
  options: CallOptions<Name> = {},
): Promise<ReplyOf<Name>> {
  let reply: ReplyOf<Name> | undefined;
  try {
    return (reply = await request<ReplyOf<Name>>(...requestFor(context, route, options)));
  } finally {
    announceWrite(context, route, { ...options, reply });
  }
}

/** The events of a streaming route. Aborting the signal cancels its work. Throws a Failure. */
export async function* stream<Name extends StreamName>(
  context: string,
  route: Name,
  options: CallOptions<Name> = {},
): AsyncGenerator<ReplyOf<Name>> {
  const { body } = await send(...requestFor(context, route, options));
  announceWrite(context, route, { body: options.body });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = '';
  while (reader) {
    const { done, value } = await orUnreachable(reader.read(), options.signal);
    if (done) return;
    const lines = (partial + value).split('\n');
    partial = lines.pop() ?? '';
    for (const line of lines) {
      const event: unknown = parseJson(line);
      const { type, error } = event as { type?: string; error?: FailureBody };
      if (error && type === undefined) throw failureOf(error);
      yield event as ReplyOf<Name>;
    }
  }
}
