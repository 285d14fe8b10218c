import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { dirname, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { Failure } from '#core/api/failure.ts';
import {
  type Cluster,
  loadKubeconfig,
  resolveUser,
  type User,
} from '#server/cluster/kubeconfig/kubeconfig.ts';
import { routeTo } from '#server/cluster/kubeconfig/route.ts';
import { type SaveTokens, withKubeconfigLock } from './save-tokens.ts';

/** A token is given up this long before its end, for the sake of clocks that differ. */
const MARGIN_MS = 10_000;
const TIMEOUT_MS = 15_000;

const claims = z.object({ exp: z.number(), sub: z.string().optional() });
const discovery = z.object({ token_endpoint: z.string() });
const grant = z.object({ id_token: z.string(), refresh_token: z.string().optional() });

type Settings = Record<string, string | undefined>;

export function claimsOf(idToken = ''): z.infer<typeof claims> | undefined {
  try {
    return claims.parse(JSON.parse(Buffer.from(idToken.split('.')[1] ?? '', 'base64url').toString()));
  } catch {
    return undefined;
  }
}

/**
 * The token of an `oidc` auth provider. A refresh token may work only once, so the file is the one place for
 * it: it is read from there each time, and its successor is written back for kubectl to find.
 */
export async function oidcToken({ source }: User): Promise<{ token: string; expires: number }> {
  if (!source) throw cannotRenew('the user is in no file');
  const read = (): Settings =>
    resolveUser(loadKubeconfig(source.file), source.name)['auth-provider']?.config ?? {};
  const expiryOf = (token?: string): number => (claimsOf(token)?.exp ?? 0) * 1000 - MARGIN_MS;
  const valid = ({ 'id-token': token }: Settings): string | undefined =>
    expiryOf(token) > Date.now() ? token : undefined;

  const token =
    valid(read()) ??
    (await withKubeconfigLock(source, async (save) => {
      // Whoever held the lock before may have renewed it.
      const settings = read();
      return valid(settings) ?? renew(settings, dirname(source.file), save);
    }).catch((error: Error) => {
      throw cannotRenew(error.message);
    }));
  return { token, expires: expiryOf(token) };
}

async function renew(settings: Settings, folder: string, save: SaveTokens): Promise<string> {
  const { 'idp-issuer-url': issuer, 'client-id': id, 'refresh-token': refreshToken } = settings;
  if (!issuer || !id || !refreshToken) throw new Error('it lacks an issuer, a client or a refresh token');
  const authority = settings['idp-certificate-authority'];
  const trust: Cluster = {
    'certificate-authority': authority && resolve(folder, authority),
    'certificate-authority-data': settings['idp-certificate-authority-data'],
  };
  const about = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const { token_endpoint: endpoint } = await ask(about, trust, discovery);

  const form = { grant_type: 'refresh_token', refresh_token: refreshToken };
  const secret = settings['client-secret'] ?? '';
  const basic = `${encodeURIComponent(id)}:${encodeURIComponent(secret)}`;
  // Providers differ in where they want the client named. kubectl tries these two, in this order.
  const granted = await ask(endpoint, trust, grant, form, basic).catch(() =>
    ask(endpoint, trust, grant, { ...form, client_id: id, ...(secret && { client_secret: secret }) }),
  );
  save({ 'id-token': granted.id_token, 'refresh-token': granted.refresh_token || refreshToken });
  return granted.id_token;
}

async function ask<Reply>(
  url: string,
  trust: Cluster,
  schema: z.ZodType<Reply>,
  form?: Record<string, string>,
  auth?: string,
): Promise<Reply> {
  const route = routeTo({ ...trust, server: url });
  const request = route.request({
    method: form ? 'POST' : 'GET',
    path: route.server.pathname + route.server.search,
    headers: form && { 'content-type': 'application/x-www-form-urlencoded' },
    auth,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  route.close();
  request.end(form && new URLSearchParams(form).toString());
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const reply = schema.safeParse(await json(response).catch(() => undefined)).data;
  if (reply) return reply;
  throw new Error(`${route.server.origin} gave no token (status ${response.statusCode})`);
}

function cannotRenew(cause: string): Failure {
  return new Failure('credentials', `The OIDC token could not be renewed: ${cause}. Sign in again.`);
}
