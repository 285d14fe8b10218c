import { Failure, type FailureBody } from '#core/api/failure.ts';
import type { BodyOf, QueryOf, ReplyOf, RouteName } from '#core/api/routes.ts';
import { parseJson, stringifyJson } from '#core/json/text.ts';
import { apiUrl } from './base.ts';
import { token } from './token.ts';

interface CallOptions<Name extends RouteName> {
  query?: QueryOf<Name>;
  body?: BodyOf<Name>;
  signal?: AbortSignal;
}

/** Calls a route of one context. Throws a Failure. */
export function call<Name extends RouteName>(
  context: string,
  route: Name,
  { query, body, signal }: CallOptions<Name> = {},
): Promise<ReplyOf<Name>> {
  const [method, path] = route.split(' ');
  const url = apiUrl(`/contexts/${encodeURIComponent(context)}${path}`);
  for (const [key, value] of Object.entries<string | number | boolean | undefined>(query ?? {})) {
    if (value !== undefined) url.searchParams.set(key, String(value));
  }
  return request(url, { method, signal, body: body === undefined ? undefined : stringifyJson(body) });
}

export async function request<Reply>(url: URL, init: Omit<RequestInit, 'headers'> = {}): Promise<Reply> {
  const headers = { authorization: `Bearer ${token()}`, 'content-type': 'application/json' };
  const response = await fetch(url, { ...init, headers }).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    throw new Failure('unavailable', 'Kadastre’s server does not answer. Check that it is still running.');
  });
  if (!response.headers.get('content-type')?.includes('json')) {
    throw new Failure('unavailable', `Kadastre’s server answered with status ${response.status}.`);
  }
  const reply: unknown = parseJson(await response.text());
  if (response.ok) return reply as Reply;
  const { code, message, ...details } = (reply as { error: FailureBody }).error;
  throw new Failure(code, message, details);
}
