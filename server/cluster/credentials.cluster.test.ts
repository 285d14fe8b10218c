import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FILES } from '#sandbox/control-plane/flags.ts';
import { access, kubeconfig as sandboxKubeconfig } from '#test/cluster.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { kubeconfigFor, listen } from '#test/stub-server.ts';

const { server, token, certificateAuthority } = access;
const ADMIN = { username: 'sandbox-admin' };

function signIn(user, { cluster = {}, files = {} } = {}) {
  const kubeconfig = kubeconfigFor({ server, 'certificate-authority': 'ca', ...cluster }, user, {
    files: { ca: certificateAuthority, ...files },
  });
  const { client, kubectl } = clusterTools(kubeconfig);
  const review = {
    method: 'POST',
    path: ['apis', 'authentication.k8s.io', 'v1', 'selfsubjectreviews'],
    body: {},
  };
  return {
    client,
    file: (name) => join(dirname(kubeconfig), name),
    whoAmI: async () => (await client.request(review)).body.status.userInfo,
    askKubectl: async () => JSON.parse(await kubectl(['auth', 'whoami', '-o', 'json'])).status.userInfo,
  };
}

/** A plugin that issues the file `status`, and adds a line to `runs` with what it was told. */
function withPlugin(status, exec = {}) {
  const plugin = `#!/bin/sh
cd "$(dirname "$0")"
echo "$KUBERNETES_EXEC_INFO" >> runs
echo "{\\"apiVersion\\":\\"$VERSION\\",\\"kind\\":\\"$1\\",\\"status\\":$(cat status)}"`;
  const apiVersion = 'client.authentication.k8s.io/v1beta1';
  const env = [{ name: 'VERSION', value: apiVersion }];
  const user = { exec: { apiVersion, command: './plugin', args: ['ExecCredential'], env, ...exec } };
  const session = signIn(user, { files: { plugin, status } });
  const runs = () =>
    readFileSync(session.file('runs'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { ...session, runs };
}

test('impersonation gives the identity that kubectl gets', async () => {
  const as = {
    as: 'dana',
    'as-uid': '7',
    'as-groups': ['a', 'b'],
    'as-user-extra': { 'example.com/team': ['x', 'y'] },
  };
  const { whoAmI, askKubectl } = signIn({ token, ...as });
  expect(await whoAmI()).toMatchObject({ username: 'dana', uid: '7' });
  expect(await whoAmI()).toEqual(await askKubectl());
});

test('a token file is found beside the kubeconfig, and read again when its token is refused', async () => {
  const { whoAmI, file } = signIn({ tokenFile: 'token' }, { files: { token: 'old' } });
  await expect(whoAmI()).rejects.toMatchObject({ code: 'credentials' });
  writeFileSync(file('token'), `${token}\n`);
  expect(await whoAmI()).toMatchObject(ADMIN);
});

test('an OIDC token is sent until it expires', async () => {
  const provider = (idToken) => ({ 'auth-provider': { name: 'oidc', config: { 'id-token': idToken } } });
  const jwt = (exp) => `e30.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.x`;
  const { host } = await echoingTlsServer();
  const cluster = { server: `https://${host}` };
  const ask = (exp) => signIn(provider(jwt(exp)), { cluster }).client.request({ path: ['api'] });
  expect((await ask(2 ** 32)).body.authorization).toBe(`Bearer ${jwt(2 ** 32)}`);
  await expect(ask(1)).rejects.toThrow('Sign in again');
});

describe('an exec plugin', () => {
  test('runs once for many requests, and is told what kubectl tells it', async () => {
    const { whoAmI, askKubectl, runs } = withPlugin({ token }, { provideClusterInfo: true });
    await Promise.all([whoAmI(), whoAmI(), whoAmI()]);
    expect(await whoAmI()).toEqual(await askKubectl());
    const [ours, kubectls, ...more] = runs();
    expect(more).toEqual([]);
    expect(kubectls).toMatchObject(ours);
    expect(ours.spec.cluster.server).toBe(server);
  });

  test('runs again once its token has expired', async () => {
    const { whoAmI, runs } = withPlugin({ token, expirationTimestamp: '2000-01-01T00:00:00Z' });
    await whoAmI();
    await whoAmI();
    expect(runs()).toHaveLength(2);
  });

  test.for([
    [
      { command: './absent', installHint: 'Install the cloud CLI.' },
      'is not installed. Install the cloud CLI.',
    ],
    [{ command: 'sh', args: ['-c', 'echo Session expired >&2; exit 3'] }, 'failed (3). Session expired'],
    [{ command: 'echo', args: ['secret'] }, 'did not print an ExecCredential with a token or a certificate.'],
  ])('that fails says why: %j', async ([exec, cause]) => {
    const failure = await withPlugin({}, exec)
      .whoAmI()
      .catch((error) => error);
    expect(failure.code).toBe('credentials');
    expect(failure.message.split('" ')[1]).toBe(cause);
  });
});

describe('TLS', () => {
  test('refuses an unknown authority or the wrong name, unless told not to check', async () => {
    const unknown = { 'certificate-authority': undefined };
    await expect(signIn({ token }, { cluster: unknown }).whoAmI()).rejects.toThrow('self-signed');
    await expect(signIn({ token }, { cluster: { 'tls-server-name': 'other' } }).whoAmI()).rejects.toThrow(
      'altnames',
    );
    const unchecked = signIn({ token }, { cluster: { ...unknown, 'insecure-skip-tls-verify': true } });
    expect(await unchecked.whoAmI()).toMatchObject(ADMIN);
  });

  test('presents a client certificate', async () => {
    const { host, cert, key } = await echoingTlsServer();
    const user = { 'client-certificate': 'cert', 'client-key-data': Buffer.from(key).toString('base64') };
    const { client } = signIn(user, { cluster: { server: `https://${host}` }, files: { cert } });
    expect((await client.request({ path: ['api'] })).body).toEqual({ certificate: true });
  });
});

test('proxy-url carries every request through one tunnel', async () => {
  const tunnels = [];
  const proxy = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    const upstream = connect(Number(new URL(server).port), '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket
      .on('close', () => upstream.destroy())
      .pipe(upstream)
      .pipe(socket);
  });
  const { whoAmI } = signIn({ token }, { cluster: { 'proxy-url': `http://${(await listen(proxy)).host}` } });
  for (let count = 0; count < 3; count++) expect(await whoAmI()).toMatchObject(ADMIN);
  expect(tunnels).toEqual([new URL(server).host]);
});

/** Says what it was shown. The sandbox takes neither client certificates nor OIDC, so this stands in. */
async function echoingTlsServer() {
  const read = (name) => readFileSync(join(dirname(sandboxKubeconfig), name), 'utf8');
  const pair = { cert: read(FILES.certificate), key: read(FILES.certificateKey) };
  const echo = createTlsServer(
    { ...pair, requestCert: true, rejectUnauthorized: false },
    ({ socket, headers }, response) => {
      response.end(
        JSON.stringify({
          certificate: 'subject' in socket.getPeerCertificate(),
          authorization: headers.authorization,
        }),
      );
    },
  );
  return { ...pair, ...(await listen(echo)) };
}
