// Most tests here give one kubeconfig to Kadastre and to kubectl, and ask the API server who each is.
import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { FILES } from '#sandbox/control-plane/flags.ts';
import { binary } from '#test/binaries.ts';
import { runCli } from '#test/cli.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { connectProxy, gateway, socksProxy } from '#test/proxies.ts';
import { folderWith, kubeconfigFor, listen, stubServer } from '#test/stub-server.ts';
import { openContexts } from '#server/cluster/contexts.ts';

const home = mkdtempSync(join(tmpdir(), 'kadastre-test-'));
const read = (...path) => readFileSync(join(...path), 'utf8');

/** Signed by itself, so that it is its own authority. */
function certificateFor(name) {
  const key = ['-newkey', 'rsa:2048', '-nodes', '-keyout', `${name}.key`];
  const request = ['req', '-x509', ...key, '-subj', `/O=ops/CN=${name}`, '-out', `${name}.crt`];
  execFileSync('openssl', request, { cwd: home, stdio: 'pipe' });
  return { cert: read(home, `${name}.crt`), key: read(home, `${name}.key`) };
}

const carol = certificateFor('carol');
const flags = [`--client-ca-file=${join(home, 'carol.crt')}`];
const plane = await startControlPlane(() => {}, { controllers: false, flags });
afterAll(() => plane.stop().then(() => rmSync(home, { recursive: true })));

const { access } = plane;
const { server, token, certificateAuthority: ca } = access;
const { port } = new URL(server);
const tls = { cert: ca, key: read(dirname(plane.kubeconfig), FILES.certificateKey) };
const robot = await clusterTools(plane.kubeconfig).userWith([]);
const ADMIN = 'sandbox-admin';
const REFUSED = 'refused';
const EXEC = 'client.authentication.k8s.io';
const REVIEW = {
  method: 'POST',
  path: ['apis', 'authentication.k8s.io', 'v1', 'selfsubjectreviews'],
  body: {},
};

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

function sessionOn(...kubeconfigs) {
  vi.stubEnv('KUBECONFIG', kubeconfigs.join(delimiter));
  let contexts;
  const whoAmI = async () =>
    (await (contexts ??= openContexts()).client().request(REVIEW)).body.status.userInfo;
  async function askKubectl() {
    const running = promisify(execFile)(binary('kubectl'), [
      'auth',
      'whoami',
      '-ojson',
      `--cache-dir=${home}`,
    ]);
    running.child.stdin.end();
    return JSON.parse((await running).stdout).status.userInfo;
  }
  return {
    whoAmI,
    contexts: () => contexts,
    file: (name) => join(dirname(kubeconfigs[0]), name),
    /** The name that both get, once it is checked that their whole identities are equal. */
    agreedName: async () => {
      const refused = () => ({ username: REFUSED });
      const ours = await whoAmI().catch(refused);
      expect(ours, 'Kadastre, against kubectl').toEqual(await askKubectl().catch(refused));
      return ours.username;
    },
  };
}

function signIn(user, cluster = {}, files = {}) {
  const reached = { server, 'certificate-authority': 'ca', ...cluster };
  return sessionOn(kubeconfigFor(reached, user, { files: { ca, ...carol, ...files } }));
}

const certificate = { 'client-certificate': 'cert', 'client-key': 'key' };
const certificateData = { 'client-certificate-data': btoa(carol.cert), 'client-key-data': btoa(carol.key) };
const extra = { 'example.com/team': ['x', 'y'] };

test.for([
  ['a token', { token }, ADMIN],
  ['a wrong token', { token: 'wrong' }, REFUSED],
  ['nothing', {}, REFUSED],
  ['a token file', { tokenFile: 'token' }, robot.name],
  ['a token and a token file', { token, tokenFile: 'token' }, robot.name],
  ['a token and a missing token file', { token, tokenFile: 'absent' }, ADMIN],
  ['a missing token file', { tokenFile: 'absent' }, REFUSED],
  ['a token and a password', { token, username: 'a', password: 'b' }, REFUSED],
  ['certificate files', certificate, 'carol'],
  ['certificate data', certificateData, 'carol'],
  ['certificate files and data', { ...certificate, ...certificateData }, REFUSED],
  ['a certificate and a token', { ...certificate, token }, 'carol'],
  ['a certificate without its key', { 'client-certificate': 'cert' }, REFUSED],
  ['a certificate with the wrong key', { ...certificate, 'client-key': 'token' }, REFUSED],
  [
    'impersonation',
    { token, as: 'dana', 'as-uid': '7', 'as-groups': ['a', 'b'], 'as-user-extra': extra },
    'dana',
  ],
  ['impersonation of a name beyond ASCII', { token, as: 'zoë-李', 'as-groups': ['équipe'] }, 'zoë-李'],
  ['impersonation without the right', { ...certificate, as: 'dana' }, REFUSED],
  ['impersonation of a group alone', { token, 'as-groups': ['a'] }, REFUSED],
  ['an auth provider that is gone', { 'auth-provider': { name: 'gcp' } }, REFUSED],
])('a user with %s', async ([, user, name]) => {
  expect(await signIn(user, {}, { token: `${robot.token}\n` }).agreedName()).toBe(name);
});

test.for([
  ['no authority', { 'certificate-authority': undefined }, REFUSED],
  [
    'no authority and no check',
    { 'certificate-authority': undefined, 'insecure-skip-tls-verify': true },
    ADMIN,
  ],
  ['an authority and no check', { 'insecure-skip-tls-verify': true }, REFUSED],
  ['two authorities', { 'certificate-authority-data': btoa(ca) }, REFUSED],
  ['a right tls-server-name', { 'tls-server-name': 'kubernetes.default' }, ADMIN],
  ['a wrong tls-server-name', { 'tls-server-name': 'other' }, REFUSED],
  ['a slash after the server', { server: `${server}/` }, ADMIN],
  ['a server without a scheme', { server: `127.0.0.1:${port}` }, REFUSED],
])('a cluster with %s', async ([, cluster, name]) => {
  expect(await signIn({ token }, cluster).agreedName()).toBe(name);
});

test('a server under a path prefix', async () => {
  const { host } = await gateway(access, '/k8s/clusters/c-1', tls);
  expect(await signIn({ token }, { server: `https://${host}/k8s/clusters/c-1/` }).agreedName()).toBe(ADMIN);
});

test('a server without a scheme is spoken to in plain HTTP, unless it has a path', async () => {
  // A stand-in for `kubectl proxy`.
  const status = { userInfo: { username: ADMIN } };
  const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview', status };
  const { host } = await stubServer((_request, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(review)),
  );
  expect(await signIn({}, { server: host }).agreedName()).toBe(ADMIN);
  expect(await signIn({}, { server: `${host}/prefix` }).agreedName()).toBe(REFUSED);
});

describe('a server whose certificate has a chain', () => {
  function signedBy(issuer, name, ...extensions) {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const signer = ['-CA', `${issuer}.crt`, '-CAkey', `${issuer}.key`];
    const request = ['req', '-x509', ...key, ...signer, '-subj', `/CN=${name}`, '-out', `${name}.crt`];
    execFileSync('openssl', [...request, ...extensions.flatMap((each) => ['-addext', each])], {
      cwd: home,
      stdio: 'pipe',
    });
    return read(home, `${name}.crt`);
  }
  const root = certificateFor('root').cert;
  const intermediate = signedBy('root', 'intermediate');
  const [own, sibling] = ['own', 'sibling'].map((name) =>
    signedBy('intermediate', name, 'subjectAltName=IP:127.0.0.1', 'basicConstraints=CA:FALSE'),
  );
  async function trusting(authority, cluster = {}) {
    const { host } = await gateway(access, '', { cert: own + intermediate, key: read(home, 'own.key') });
    return signIn({ token }, { server: `https://${host}`, ...cluster }, { ca: authority }).agreedName();
  }
  const none = { 'certificate-authority': undefined };

  test.for([
    ['its root', ADMIN, root],
    ['its intermediate', ADMIN, intermediate],
    ['its own certificate', ADMIN, own],
    ['another certificate of that intermediate', REFUSED, sibling],
    ['its own certificate, under a wrong name', REFUSED, own, { 'tls-server-name': 'other' }],
    ['no authority', REFUSED, '', none],
  ])('with %s gives %s', async ([, name, authority, cluster]) => {
    expect(await trusting(authority, cluster)).toBe(name);
  });

  test.for([
    ['SSL_CERT_FILE', 'root.pem'],
    ['SSL_CERT_DIR', ''],
  ])('is trusted by a root in %s, unless an authority is named', async ([variable, file]) => {
    vi.stubEnv(variable, join(folderWith({ 'root.pem': root, notes: 'No certificate' }), file));
    expect(await trusting('', none)).toBe(ADMIN);
    expect(await trusting(carol.cert)).toBe(REFUSED);
  });
});

const utf16 = (content) => Buffer.from(`\ufeff${content}`, 'utf16le');

test.for([
  ['in UTF-16', ADMIN, utf16],
  ['with a trailing ---', ADMIN, (yaml) => `${yaml}---\n`],
  ['with a second document', ADMIN, (yaml) => `${yaml}---\ncurrent-context: other\n`],
  ['with no for false', ADMIN, (yaml) => yaml.replace('verify: false', 'verify: no')],
  ['with yes beside an authority', REFUSED, (yaml) => yaml.replace('verify: false', 'verify: yes')],
  ['in which every name is ""', ADMIN, (yaml) => yaml.replaceAll(/: test$/gm, ': ""')],
  [
    'whose context has no name',
    ADMIN,
    (yaml) => yaml.replace(/^current-context.*/, '').replace(/name: test\n +context:/, 'context:'),
  ],
  ['in Latin-1', REFUSED, (yaml) => Buffer.from(`# café\n${yaml}`, 'latin1')],
])('a file %s gives %s', async ([, name, rewrite]) => {
  const { file, agreedName } = signIn({ token }, { 'insecure-skip-tls-verify': false });
  writeFileSync(file('config'), rewrite(stringify(parse(read(file('config'))))));
  expect(await agreedName()).toBe(name);
});

test('a command works in a context named ""', async () => {
  const KUBECONFIG = kubeconfigFor(
    { server, 'certificate-authority-data': btoa(ca) },
    { token },
    { name: '' },
  );
  const { status, stdout } = await runCli(['blame', 'namespace/default', '--context='], {
    env: { KUBECONFIG },
  });
  expect(status).toBe(0);
  expect(stdout).toContain('kube-apiserver');
});

test('a token file is read again when its token is refused, and after a minute', async () => {
  const { agreedName, file } = signIn({ tokenFile: 'token' }, {}, { token: 'old' });
  expect(await agreedName()).toBe(REFUSED);
  writeFileSync(file('token'), token);
  expect(await agreedName()).toBe(ADMIN);
  writeFileSync(file('token'), robot.token);
  passSeconds(61);
  expect(await agreedName()).toBe(robot.name);
});

function passSeconds(seconds) {
  vi.setSystemTime(Date.now() + seconds * 1000);
  onTestFinished(() => vi.useRealTimers());
}

describe('merged files', () => {
  const clusters = [{ name: 'c', cluster: { server, 'certificate-authority': 'ca' } }];
  const context = (name) => ({ name, context: { cluster: 'c', user: name } });
  const user = (name, fields) => ({ name, user: fields });
  const file = (config, beside = {}) => join(folderWith({ config, ...beside }), 'config');

  test('the first to name a thing wins, and each path starts at its own file', async () => {
    const first = file({ 'current-context': 'a', users: [user('a', certificate)] }, carol);
    const contexts = [context('a'), context('b')];
    const users = [user('a', { token }), user('b', { token })];
    const second = file({ 'current-context': 'b', clusters, contexts, users }, { ca });
    expect(await sessionOn(join(home, 'absent'), '', file(''), first, second).agreedName()).toBe('carol');
    expect(await sessionOn(second, first).agreedName()).toBe(ADMIN);
    expect(await sessionOn(second, file('users: [')).agreedName()).toBe(REFUSED);
  });

  test('one file may not name a thing twice', async () => {
    const users = [user('a', { token }), user('a', { token: robot.token })];
    const twice = file({ 'current-context': 'a', clusters, contexts: [context('a')], users }, { ca });
    expect(await sessionOn(twice).agreedName()).toBe(REFUSED);
  });
});

describe('a proxy', () => {
  // Only the proxies know this name, so a request that arrives has come through one.
  const named = { server: `https://cluster.invalid:${port}`, 'tls-server-name': 'kubernetes' };

  test.for([
    ['http://', () => connectProxy(access), named],
    ['http://me:p%40ss@', () => connectProxy(access, { login: 'me:p@ss' }), { server }],
    ['https://', () => connectProxy(access, { tls }), { server }],
    ['socks5://', () => socksProxy(access), named],
  ])('at %s carries all requests through one tunnel', async ([start, startProxy, cluster]) => {
    const { host, tunnels } = await startProxy();
    const { whoAmI, agreedName } = signIn(certificate, { ...cluster, 'proxy-url': start + host });
    for (let count = 0; count < 3; count++) await whoAmI();
    expect(tunnels).toEqual([new URL(cluster.server).host]);
    expect(await agreedName()).toBe('carol');
  });

  test('that refuses is not taken for the cluster', async () => {
    const { host } = await connectProxy(access, { login: 'me:secret' });
    const { whoAmI, agreedName } = signIn({ token }, { 'proxy-url': `http://me:wrong@${host}` });
    expect(await agreedName()).toBe(REFUSED);
    await expect(whoAmI()).rejects.toMatchObject({
      code: 'unavailable',
      message: `Cannot reach the cluster at ${server} through the proxy ${host}: the proxy refused with status 403.`,
    });
  });

  // 0.0.0.0 reaches this file's API server too, but does not count as loopback, which is never proxied.
  test.for([
    ['HTTPS_PROXY', '', '0.0.0.0', true],
    ['https_proxy', '10.0.0.0/8,0.0.0.0:1', '0.0.0.0', true],
    ['HTTPS_PROXY', '0.0.0.0/8', '0.0.0.0', false],
    ['HTTPS_PROXY', '', '127.0.0.1', false],
    ['HTTP_PROXY', '', '0.0.0.0', false],
    ['ALL_PROXY', '', '0.0.0.0', false],
  ])('in %s with NO_PROXY=%s is used for %s: %s', async ([variable, exceptions, address, used]) => {
    const { host, tunnels } = await connectProxy(access);
    vi.stubEnv(variable, host).stubEnv('NO_PROXY', exceptions);
    const { agreedName } = signIn({ token }, { ...named, server: `https://${address}:${port}` });
    expect(await agreedName()).toBe(ADMIN);
    expect(tunnels).toHaveLength(used ? 2 : 0);
  });
});

describe('an exec plugin', () => {
  /** It issues the file `status`, and adds a line to `runs` with what it was told. */
  function withPlugin(status, exec = {}, user = {}) {
    const plugin = `#!/bin/sh
cd "$(dirname "$0")"
echo "$KUBERNETES_EXEC_INFO" >> runs
printf '{"apiVersion":"%s","kind":"%s","status":%s}' "$VERSION" "$1" "$(cat status)"`;
    const apiVersion = exec.apiVersion ?? `${EXEC}/v1beta1`;
    const env = [{ name: 'VERSION', value: apiVersion }];
    const whole = { apiVersion, command: './plugin', args: ['ExecCredential'], env, ...exec };
    const session = signIn({ exec: whole, ...user }, {}, { plugin, status });
    const lines = () => read(session.file('runs')).trim().split('\n');
    const issue = (next) => writeFileSync(session.file('status'), JSON.stringify(next));
    return { ...session, issue, runs: () => lines().map((line) => JSON.parse(line)) };
  }

  const v1 = `${EXEC}/v1`;
  const pair = { clientCertificateData: carol.cert, clientKeyData: carol.key };
  test.for([
    ['issues a certificate', [pair], 'carol'],
    ['issues nothing', [{}], REFUSED],
    ['issues an expiry that is no time', [{ token, expirationTimestamp: 'soon' }], REFUSED],
    ['is of v1', [{ token }, { apiVersion: v1, interactiveMode: 'IfAvailable' }], ADMIN],
    ['is of v1 without a mode', [{ token }, { apiVersion: v1 }], REFUSED],
    ['is of v1alpha1', [{ token }, { apiVersion: `${EXEC}/v1alpha1` }], REFUSED],
    ['answers in another version', [{ token }, { env: [{ name: 'VERSION', value: v1 }] }], REFUSED],
    ['needs a terminal', [{ token }, { interactiveMode: 'Always' }], REFUSED],
    ['is missing', [{ token }, { command: './absent' }], REFUSED],
    ['is missing, but has a token beside it', [{}, { command: './absent' }, { token }], ADMIN],
    ['has a certificate beside it', [{ token }, {}, certificate], 'carol'],
  ])('that %s', async ([, setup, name]) => {
    expect(await withPlugin(...setup).agreedName()).toBe(name);
  });

  test('runs once for many requests, and is told what kubectl tells it', async () => {
    const { whoAmI, agreedName, runs } = withPlugin({ token }, { provideClusterInfo: true });
    await Promise.all([whoAmI(), whoAmI(), whoAmI()]);
    expect(await agreedName()).toBe(ADMIN);
    const [ours, kubectls, ...more] = runs();
    expect(more).toEqual([]);
    expect(kubectls).toMatchObject(ours);
    expect(ours.spec).toMatchObject({ interactive: false, cluster: { server } });
  });

  test('runs again when its credential has expired or is refused, and no sooner', async () => {
    passSeconds(0);
    const expirationTimestamp = new Date(Date.now() + 20_000).toISOString();
    const { whoAmI, issue, runs } = withPlugin({ ...pair, expirationTimestamp });
    await whoAmI();
    issue({ token: 'revoked' });
    passSeconds(19);
    expect(await whoAmI()).toMatchObject({ username: 'carol' });
    expect(runs()).toHaveLength(1);
    passSeconds(2);
    await expect(whoAmI()).rejects.toMatchObject({ code: 'credentials' });
    issue({ token });
    expect(await whoAmI()).toMatchObject({ username: ADMIN });
  });

  test('that failed is not run again for ten seconds', async () => {
    passSeconds(0);
    const { whoAmI, issue, runs } = withPlugin({});
    await expect(whoAmI()).rejects.toThrow('did not print');
    issue({ token });
    passSeconds(9);
    await expect(whoAmI()).rejects.toThrow('did not print');
    expect(runs()).toHaveLength(1);
    passSeconds(2);
    expect(await whoAmI()).toMatchObject({ username: ADMIN });
  });

  test.for([
    [undefined, true],
    ['Always', true],
    ['Never', false],
  ])('on a terminal, in the mode %s, is interactive: %s', async ([interactiveMode, interactive]) => {
    const { isTTY } = process.stdin;
    process.stdin.isTTY = true;
    onTestFinished(() => void (process.stdin.isTTY = isTTY));
    const { whoAmI, runs } = withPlugin({ token }, { interactiveMode });
    await whoAmI();
    expect(runs()).toMatchObject([{ spec: { interactive } }]);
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

describe('an OIDC auth provider', () => {
  const expired = `e30.${Buffer.from('{"exp":1}').toString('base64url')}.x`;

  /** A stand-in for the issuer. Each refresh token works once, and buys a service account's token. */
  async function withIssuer(settings = {}) {
    let generation = 1;
    async function answer(request, response) {
      if (request.method === 'GET') return response.end(JSON.stringify({ token_endpoint: `${url}/token` }));
      const form = new URLSearchParams(await text(request));
      const good = form.get('refresh_token') === `r${generation}` && form.get('client_secret') === 'hush';
      const granted = () => ({ access_token: 'a', id_token: robot.token, refresh_token: `r${++generation}` });
      response.writeHead(good ? 200 : 400, { 'content-type': 'application/json' });
      return response.end(JSON.stringify(good ? granted() : { error: 'invalid_grant' }));
    }
    const url = `https://${(await listen(createServer(tls, (...exchange) => void answer(...exchange)))).host}`;
    const config = {
      'idp-issuer-url': url,
      'idp-certificate-authority-data': btoa(ca),
      'client-id': 'cli',
      'client-secret': 'hush',
      'id-token': expired,
      'refresh-token': 'r1',
      ...settings,
    };
    const session = signIn({ 'auth-provider': { name: 'oidc', config } });
    const file = session.file('config');
    writeFileSync(file, `# Mine\n${stringify(parse(read(file)))}`);
    return { ...session, stored: () => read(file), renewals: () => generation - 1 };
  }

  test('is renewed once, and kubectl finds the new tokens in a file that is otherwise as it was', async () => {
    const { whoAmI, agreedName, stored, renewals } = await withIssuer();
    const before = stored();
    await Promise.all([whoAmI(), whoAmI()]);
    expect(await agreedName()).toBe(robot.name);
    expect(renewals()).toBe(1);
    const renewed = parse(before.replace(expired, robot.token).replace('token: r1', 'token: r2'));
    expect(parse(stored())).toEqual(renewed);
    expect(stored()).toMatch(/^# Mine/);
  });

  test.for([
    ['in UTF-16', utf16],
    ['with a trailing ---', (yaml) => `${yaml}---\n`],
    ['of JSON', (yaml) => JSON.stringify(parse(yaml))],
  ])('saves its tokens in a file %s', async ([, rewrite]) => {
    const { agreedName, file, stored, renewals } = await withIssuer();
    writeFileSync(file('config'), rewrite(stored()));
    expect(await agreedName()).toBe(robot.name);
    expect(renewals()).toBe(1);
    expect(stored()).toMatch(/^(# Mine|\{")/);
  });

  test('keeps its client through a renewal', async () => {
    const { whoAmI, contexts, renewals } = await withIssuer({ 'id-token': robot.token });
    await whoAmI();
    const client = contexts().client();
    passSeconds(2 * 3600);
    await whoAmI();
    contexts().reload();
    expect(renewals()).toBe(1);
    expect(contexts().client()).toBe(client);
  });

  test('that cannot be renewed says so, and leaves the file alone', async () => {
    const { whoAmI, agreedName, stored } = await withIssuer({ 'refresh-token': 'spent' });
    const before = stored();
    await expect(whoAmI()).rejects.toThrow('gave no token (status 400). Sign in again.');
    expect(await agreedName()).toBe(REFUSED);
    expect(stored()).toBe(before);
  });
});
