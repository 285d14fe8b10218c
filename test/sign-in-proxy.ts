import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import Provider from 'oidc-provider';
import { LOOPBACK } from '#sandbox/control-plane/ports.ts';
import { openWorkspace } from '#sandbox/control-plane/workspace.ts';
import { until } from '#sandbox/until.ts';
import { binary } from './binaries.ts';

const CLIENT = { client_id: 'kadastre', client_secret: 'only-for-this-test' };
const ID_TOKEN_SECONDS = 15;
const COOKIE_REFRESH = '2s';
const HOUR = 3600;

/** The paths of a certificate that is valid for loopback, and of its key. */
interface Tls {
  cert: string;
  key: string;
}

/** The library's own pages load a font from the internet. */
const SIGN_IN_PAGE = '<form><label>Email <input name="email"></label><button>Continue</button></form>';

/** A real OIDC provider on loopback, with short-lived ID tokens. It signs in whoever gives an address. */
export async function startProvider(tls: Tls, proxyOrigin: string) {
  const server = createServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) });
  await once(server.listen(0, LOOPBACK), 'listening');
  const issuer = `https://${LOOPBACK}:${server.address().port}`;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [
      {
        ...CLIENT,
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`${proxyOrigin}/oauth2/callback`],
      },
    ],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: [randomBytes(16).toString('hex')] },
    claims: { email: ['email', 'email_verified'] },
    // Kubernetes reads the ID token alone, so the address must be in it.
    conformIdTokenClaims: false,
    findAccount: (_, email) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: true }),
    }),
    features: { devInteractions: { enabled: false } },
    renderError: (context, error) => void (context.body = error),
    ttl: {
      IdToken: ID_TOKEN_SECONDS,
      AccessToken: HOUR,
      RefreshToken: HOUR,
      Grant: HOUR,
      Interaction: HOUR,
      Session: HOUR,
    },
  });

  const grants = [];
  provider.use(async (context, next) => {
    if (!context.path.startsWith('/interaction/')) return next();
    const accountId = context.query.email;
    if (!accountId) return void (context.body = SIGN_IN_PAGE);
    const { params } = await provider.interactionDetails(context.req, context.res);
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope(params.scope);
    grants.push(grant);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    context.redirect(await provider.interactionResult(context.req, context.res, result));
  });
  const idTokens: string[] = [];
  provider.on('grant.success', ({ body }) => idTokens.push(body.id_token));
  server.on('request', provider.callback());

  return {
    issuer,
    /** Every one that was issued, oldest first. */
    idTokens,
    apiServerFlags: [
      `--oidc-issuer-url=${issuer}`,
      `--oidc-client-id=${CLIENT.client_id}`,
      `--oidc-ca-file=${tls.cert}`,
      '--oidc-username-claim=email',
    ],
    /** As an administrator ends a session: no token of it is refreshed again. */
    revoke: () => Promise.all(grants.map((grant) => grant.destroy())),
    stop: () => server.close().closeAllConnections(),
  };
}

/** The flags of the manual's own command, with other values for some. */
function documentedFlags(values: Record<string, string>): string[] {
  const manual = readFileSync(new URL('../docs/team.md', import.meta.url), 'utf8');
  const [command] = /^oauth2-proxy [^`]+/m.exec(manual);
  return [...command.matchAll(/--([\w-]+)(?:=(?:'(.*?)'|(\S+)))?/g)].map(
    ([, name, quoted, plain]) => `--${name}=${values[name] ?? quoted ?? plain ?? true}`,
  );
}

/** The real oauth2-proxy, run as the manual says. It serves HTTPS itself, in place of an ingress. */
export async function startProxy(tls: Tls, origin: string, issuer: string, upstream: string) {
  const { port } = new URL(origin);
  const flags = documentedFlags({
    'oidc-issuer-url': issuer,
    'client-id': CLIENT.client_id,
    'client-secret': CLIENT.client_secret,
    'cookie-secret': randomBytes(16).toString('hex'),
    'cookie-refresh': COOKIE_REFRESH,
    'redirect-url': `${origin}/oauth2/callback`,
    'http-address': '',
    upstream,
  });
  const https = [
    `--https-address=${LOOPBACK}:${port}`,
    `--tls-cert-file=${tls.cert}`,
    `--tls-key-file=${tls.key}`,
    `--provider-ca-file=${tls.cert}`,
  ];
  const workspace = openWorkspace();
  const ended = new AbortController();
  workspace.run(binary('oauth2-proxy'), [...flags, ...https], (report) => ended.abort(new Error(report)));
  const listens = async () => {
    const socket = connect(Number(port), LOOPBACK);
    await once(socket, 'connect');
    socket.destroy();
  };
  await until('oauth2-proxy', listens, ended.signal).catch(async (error) => {
    await workspace.close();
    throw error;
  });
  return { stop: () => workspace.close() };
}
