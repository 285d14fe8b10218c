import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { routes } from '#core/api/routes.ts';
import { startTestServer } from '#test/server.ts';
import { folderWith, kubeconfigFor, stubServer } from '#test/stub-server.ts';
import { describeBroken } from '#web/api/broken-rules.ts';
import { BODY_LIMIT_MB } from './input.ts';

const EKS = 'arn:aws:eks:eu-west-1:1:cluster/prod';
const CONTEXT = `/api/v1/contexts/${encodeURIComponent(EKS)}`;
const EDIT = `${CONTEXT}/object/edit?apiVersion=v1&kind=ConfigMap&name=a`;

/** The real listener, in front of a cluster that serves no kinds. */
async function serve(options = {}) {
  const cluster = await stubServer((_request, response) => response.end('{}'));
  const kubeconfig = kubeconfigFor({ server: cluster.url }, {}, { name: EKS });
  const webRoot = folderWith({ 'index.html': 'the page', 'favicon.svg': 'the icon' });
  const server = await startTestServer({ kubeconfig, webRoot, ...options });
  onTestFinished(() => server.close());

  // Unlike fetch, this sends any Host and leaves the path as it is.
  async function ask(path, { method = 'GET', body, ...headers } = {}) {
    const outgoing = request({
      host: '127.0.0.1',
      port: new URL(server.url).port,
      path,
      method,
      headers: { authorization: `Bearer ${server.token}`, ...headers },
    });
    const [response] = await once(outgoing.end(body), 'response');
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }
  return { ...server, cluster, ask };
}

describe('closed by default', () => {
  test('the sandbox’s merge is no route without a sandbox', async () => {
    const { ask } = await serve();
    expect((await ask('/api/v1/sandbox/merge', { method: 'POST', body: '{}' })).status).toBe(404);
  });

  test('it listens on loopback', async () => {
    expect((await serve()).url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  });

  test('every route needs the token, in the header', async () => {
    const { ask, token, cluster } = await serve();
    const all = ['GET /api/v1/contexts', 'GET /API/v1/contexts', 'GET /api/unknown'];
    all.push(...Object.keys(routes).map((route) => route.replace(' ', ` ${CONTEXT}`)));
    for (const [method, path] of all.map((route) => route.split(' '))) {
      for (const authorization of [
        '',
        'Bearer ',
        token,
        `Bearer ${token}x`,
        `Bearer ${token.slice(0, -1)}`,
      ]) {
        expect((await ask(`${path}?token=${token}`, { method, authorization })).status, path).toBe(401);
      }
    }
    expect(cluster.requests).toEqual([]);
  });

  test.for([
    [{ host: 'localhost:9000', origin: 'http://localhost:9000' }, 200],
    [{ host: '[::1]:9000' }, 200],
    [{ host: 'ops.test', origin: 'https://ops.test' }, 200],
    [{ host: 'other.test' }, 403],
    [{ host: '127.0.0.1.other.test' }, 403],
    [{ host: 'localhost:80@other.test' }, 403],
    [{ origin: 'http://other.test' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'null' }, 403],
  ])('%j gets %i from the API and the page', async ([headers, status]) => {
    const { ask } = await serve({ publicNames: ['Ops.test'] });
    expect((await ask('/api/v1/contexts', headers)).status).toBe(status);
    expect((await ask('/', headers)).status).toBe(status);
  });

  test('the health check is open', async () => {
    const { ask } = await serve();
    expect((await ask('/healthz', { authorization: '', host: 'pod.test' })).status).toBe(200);
  });

  test('the page may load nothing from elsewhere, run no inline script and not be framed', async () => {
    const policy = (await (await serve()).ask('/')).headers['content-security-policy'];
    expect(policy.split(';')).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        "script-src 'self'",
        "connect-src 'self'",
        "frame-ancestors 'none'",
      ]),
    );
    expect(policy).not.toMatch(/\*|https?:|blob:|eval/);
  });

  test('only configured contexts are reached, whatever their names hold', async () => {
    const { ask, send, cluster } = await serve();
    for (const context of [cluster.url, '__proto__', 'prod']) {
      expect((await send('GET /discovery', { context })).status).toBe(404);
    }
    expect(cluster.requests).toEqual([]);
    expect((await send('GET /discovery', { context: EKS })).status).toBe(200);
    expect(JSON.parse((await ask('/api/v1/contexts')).text)).toEqual({
      contexts: [{ name: EKS, namespace: 'default', readOnly: false, protected: false, sandbox: false }],
      current: EKS,
    });
  });
});

describe('input', () => {
  const edit = { uid: 'u', base: '', draft: '' };

  test.for([
    [EDIT, '{', 'not valid JSON'],
    [EDIT, JSON.stringify({ ...edit, draft: 1 }), 'body.draft'],
    [EDIT, JSON.stringify({ ...edit, dryrun: true }), 'dryrun'],
    [`${EDIT}&dryRun=true`, JSON.stringify(edit), 'dryRun'],
    [`${EDIT}&name=b`, JSON.stringify(edit), 'query.name'],
    ['/api/v1/contexts/%zz/object/edit', '{}', 'decode'],
  ])('%s with %s is a bad request that names the cause', async ([path, body, cause]) => {
    const reply = await (await serve()).ask(path, { method: 'POST', body });
    expect(reply.status).toBe(400);
    expect(JSON.parse(reply.text).error).toMatchObject({
      code: 'bad-request',
      message: expect.stringContaining(cause),
    });
  });

  test.for([
    ['bundle/apply', { files: [], minNodes: null }, 'Ready Nodes must be a number.'],
    ['bundle/apply', { files: [], minNodes: 1.5 }, 'Ready Nodes must be a whole number.'],
    ['bundle/apply', { files: [], minNodes: -1 }, 'Ready Nodes must be at least 0.'],
    [
      'bundle/apply',
      { files: [], ignoreFields: ['a', 'b'] },
      'Each ignored field must be a JSON Pointer, such as /spec/replicas.',
    ],
    ['bundle/apply', { files: [], fieldManager: 1 }, 'The field manager must be text.'],
    [
      'object/change?apiVersion=v1&kind=Pod&name=a',
      { change: { scale: -1 } },
      'Replicas must be at least 0.',
    ],
    [
      'object/change?apiVersion=v1&kind=Pod&name=a',
      { change: { restart: true, at: 'now' } },
      'The time must be written as in 2026-01-31T09:30:00Z.',
    ],
    ['object/change?apiVersion=v1&kind=Pod&name=', { change: { scale: 1 } }, 'The name must not be empty.'],
  ])('%s with %j tells a form its label and its rule', async ([route, body, words]) => {
    const path = EDIT.replace(/object\/edit.*/, route);
    const reply = await (await serve()).ask(path, { method: 'POST', body: JSON.stringify(body) });
    expect(describeBroken(JSON.parse(reply.text).error.broken)).toBe(words);
  });

  test('two texts of 3 MB fit even when every character is escaped, and more than the limit does not', async () => {
    const { ask } = await serve();
    const post = (body) => ask(EDIT, { method: 'POST', body });
    const big = '"'.repeat(3 * 2 ** 20);
    expect((await post(JSON.stringify({ base: big, draft: big }))).text).toContain('body.uid');
    expect(await post(' '.repeat(BODY_LIMIT_MB * 2 ** 20 + 1))).toMatchObject({
      status: 413,
      text: expect.stringContaining('16 MB'),
    });
  });
});

test('the page is served on its own routes, and never in place of a missing asset or API route', async () => {
  const { ask } = await serve();
  expect((await ask('/favicon.svg')).text).toBe('the icon');
  for (const path of ['/', '/c/a%2Fb/pods/web.v1', '/../../package.json'])
    expect((await ask(path)).text).toBe('the page');
  for (const path of ['/assets/old.js', '/api/v1/nothing']) expect((await ask(path)).status).toBe(404);
});
