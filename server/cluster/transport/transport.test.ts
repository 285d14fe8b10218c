import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { listen, stubServer } from '#test/stub-server.ts';
import { connect } from './connection.ts';
import { Liveness } from './liveness.ts';
import { readOnlyClient } from './read-only.ts';
import { createClient } from './transport.ts';

const READ = { path: ['api'] };
const WRITE = { method: 'PATCH', path: ['api'], body: {} };

async function cluster(
  answer = (_request, response) => response.end('{}'),
  { prefix = '', timeoutMs, tickMs } = {},
) {
  const stub = await stubServer(answer);
  const connection = connect({ server: stub.url + prefix }, { token: 'secret' });
  const patience = { timeoutMs, liveness: new Liveness(connection, tickMs) };
  return {
    ...stub,
    ...patience,
    client: createClient({ context: 'test', namespace: 'default' }, connection, patience),
  };
}

describe('a request', () => {
  test('goes under the prefix of the server, with each segment encoded', async () => {
    const { client, requests } = await cluster(undefined, { prefix: '/k8s/clusters/c-1/' });
    await client.request({
      path: ['api', 'a?b#c', '%2e%2e', 'a\\b'],
      query: { x: 'a&b=c', absent: undefined },
    });
    expect(requests[0].url).toBe('/k8s/clusters/c-1/api/a%3Fb%23c/%252e%252e/a%5Cb?x=a%26b%3Dc');
  });

  test.for(['', '.', '..', 'a/b', '../secrets', '\ud800'])(
    'is not sent with the segment %j',
    async (name) => {
      const { client, requests } = await cluster();
      await expect(client.request({ path: ['api', name] })).rejects.toMatchObject({ code: 'bad-request' });
      expect(requests).toEqual([]);
    },
  );

  test('carries no credential without TLS', async () => {
    const { client, requests } = await cluster();
    await client.request(READ);
    expect(requests[0].headers.authorization).toBeUndefined();
  });

  test('reuses its connection', async () => {
    const { client, sockets } = await cluster();
    for (let count = 0; count < 5; count++) await client.request(READ);
    expect(sockets).toHaveLength(1);
  });
});

describe('a reply', () => {
  test('is unzipped, and keeps 64-bit integers and every warning', async () => {
    const warning = ['299 - "a, \\"b\\""', Buffer.from('299 - "café"').toString('latin1')];
    const { client } = await cluster((_request, response) =>
      response
        .writeHead(200, { 'content-encoding': 'gzip', warning })
        .end(gzipSync('{"n":9223372036854775807}')),
    );
    expect(await client.request(READ)).toEqual({ body: { n: 2n ** 63n - 1n }, warnings: ['a, "b"', 'café'] });
  });

  test('that redirects is not followed', async () => {
    const { client, requests } = await cluster((_request, response) =>
      response.writeHead(307, { location: '/other' }).end(),
    );
    await expect(client.request(READ)).rejects.toThrow('Redirects are not followed');
    expect(requests).toHaveLength(1);
  });

  test.for([
    [200, 'not JSON'],
    [502, /^The cluster answered with status 502\.$/],
  ])('that is a web page with status %i is explained', async ([status, message]) => {
    const { client } = await cluster((_request, response) => response.writeHead(status).end('<html>'));
    await expect(client.request(READ)).rejects.toThrow(message);
  });
});

describe('a fault', () => {
  test('429 is retried, even for a write, but not for ever', async () => {
    let refusals = 2;
    const { client, requests } = await cluster((_request, response) =>
      response.writeHead(refusals-- > 0 ? 429 : 200, { 'retry-after': '0' }).end('{}'),
    );
    await client.request(WRITE);
    expect(requests).toHaveLength(3);
    refusals = Infinity;
    await expect(client.request(WRITE)).rejects.toMatchObject({ httpStatus: 429 });
  });

  const status = (reason, message = '') => ({ kind: 'Status', reason, message });
  const denial = status('ServiceUnavailable', 'admission webhook "a.example" denied the request: not now');
  const DRY_RUN = { ...WRITE, query: { dryRun: 'All' } };

  test.for([
    ['a read', 500, '0', 5, READ, {}],
    ['a dry run', 504, '0', 5, DRY_RUN, status('Timeout')],
    ['a write that the API server turned away', 503, '0', 5, WRITE, status('ServiceUnavailable')],
    ['a write that a gateway may have passed on', 503, '0', 1, WRITE, {}],
    ['a write that etcd may have stored', 500, '0', 1, WRITE, status('ServerTimeout')],
    ['a denied write', 503, '0', 1, WRITE, denial],
    ['a denied dry run', 503, '0', 1, DRY_RUN, denial],
    ['a read', 503, undefined, 1, READ, {}],
    ['a read', 503, '3600', 1, READ, {}],
    ['a read', 404, '0', 1, READ, {}],
  ])('of %s, with %i and Retry-After %s, is tried %i times', async ([, code, wait, times, request, body]) => {
    const { client, requests } = await cluster((_request, response) =>
      response.writeHead(code, wait ? { 'retry-after': wait } : {}).end(JSON.stringify(body)),
    );
    await expect(client.request(request)).rejects.toBeInstanceOf(Failure);
    expect(requests).toHaveLength(times);
  });

  test('403 is not believed at once from a server that was just down', async () => {
    const statuses = [403, 200, 403];
    const server = createServer((_request, response) => response.writeHead(statuses.shift()).end('{}'));
    const { host, close } = await listen(server);
    const client = createClient(
      { context: 'test', namespace: 'default' },
      connect({ server: `http://${host}` }, {}),
    );
    close();
    await expect(client.request(READ)).rejects.toThrow('refused');
    await once(server.listen(Number(host.split(':')[1]), '127.0.0.1'), 'listening');
    await client.request(READ);
    await expect(client.request(READ)).rejects.toMatchObject({ code: 'forbidden' });
  });

  test('on a kept connection repeats a read, and never a write', async () => {
    let cut = false;
    const { client, requests } = await cluster((request, response) => {
      if (cut) request.socket.destroy();
      else response.end('{}');
      cut = !cut;
    });
    await client.request(READ);
    await client.request(READ);
    await expect(client.request(WRITE)).rejects.toThrow('may or may not have been made');
    expect(requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'PATCH']);
  });

  test('that kept a write from being sent leaves no doubt', async () => {
    const { client, close, url } = await cluster();
    close();
    const message = `Cannot reach the cluster at ${url}: the connection was refused.`;
    await expect(client.request(WRITE)).rejects.toMatchObject({ code: 'unavailable', message });
  });

  test.for([
    ['before', () => {}],
    ['within', (_request, response) => response.write('{')],
  ])('of silence %s the reply times out', async ([, answer]) => {
    const { client } = await cluster(answer, { timeoutMs: 100 });
    await expect(client.request(READ)).rejects.toThrow('did not answer in time');
  });
});

describe('a server that is slow to answer', () => {
  const isProbe = ({ url }) => url.startsWith('/livez');

  test('is given up on, with one probe for all requests, if it answers nothing at all', async () => {
    const { client, requests } = await cluster(() => {}, { tickMs: 50 });
    const asked = [client.request(READ), client.stream(READ)];
    const messages = await Promise.all(asked.map((reply) => reply.catch(({ message }) => message)));
    for (const message of messages) expect(message).toContain('did not answer in time');
    expect(requests.filter(isProbe).length).toBeLessThanOrEqual(1);
  });

  test('has no write cut off, even when it has been given up on', async () => {
    let held;
    const { client } = await cluster(({ method }, response) => method === 'PATCH' && (held = response), {
      tickMs: 10,
    });
    const writing = client.request(WRITE);
    await expect(client.request(READ)).rejects.toThrow('did not answer in time');
    await expect.poll(() => held).toBeDefined();
    held.end('{"late":true}');
    expect((await writing).body).toEqual({ late: true });
  });

  test('is given longer once it has answered, if only a probe and too late', async () => {
    const probes = [];
    const { client, liveness } = await cluster(
      (request, response) => isProbe(request) && probes.push(response),
      {
        tickMs: 100,
      },
    );
    await expect(client.request(READ)).rejects.toThrow('did not answer in time');
    const heard = vi.spyOn(liveness, 'heard');
    probes[0].end();
    await expect.poll(() => heard.mock.calls).toHaveLength(1);

    const stranger = await cluster(() => {}, { tickMs: 100 });
    const asked = Object.entries({ known: client, stranger: stranger.client });
    const first = await Promise.race(asked.map(([name, one]) => one.request(READ).catch(() => name)));
    expect(first).toBe('stranger');
  });

  test.for([200, 403, 500])('is waited for while it answers a probe with %i', async (status) => {
    let [slow, probes] = [undefined, 0];
    const answer = (request, response) => {
      if (!isProbe(request)) return void (slow = response);
      response.writeHead(status).end();
      if (++probes === 3) slow.end('{"late":true}');
    };
    const { client } = await cluster(answer, { tickMs: 50 });
    expect((await client.request(READ)).body).toEqual({ late: true });
  });

  test('keeps an open watch, and is asked again after it hung', async () => {
    let [watch, hangs] = [undefined, false];
    const answer = (request, response) => {
      if (request.url.includes('watch')) (watch = response).write('a');
      else if (!hangs) response.end('{}');
    };
    const { client } = await cluster(answer, { tickMs: 50 });
    const events = text(await client.stream({ ...READ, query: { watch: 'true' } }));
    hangs = true;
    await expect(client.request(READ)).rejects.toThrow('did not answer in time');
    hangs = false;
    await client.request(READ);
    watch.end('b');
    expect(await events).toBe('ab');
  });
});

test('aborting a stream ends it with the reason, and closes its connection', async () => {
  const { client, sockets } = await cluster((_request, response) => response.write('{'));
  const controller = new AbortController();
  const reading = text(await client.stream({ ...READ, signal: controller.signal }));
  const closed = once(sockets[0], 'close');
  controller.abort(new Error('Left the page'));
  await expect(reading).rejects.toThrow('Left the page');
  await closed;
});

describe('a read-only client', () => {
  const dryRun = { dryRun: 'All' };
  const pod = ['api', 'v1', 'namespaces', 'shop', 'pods', 'web'];

  test.for([
    READ,
    { path: [...pod, 'log'] },
    { ...WRITE, query: dryRun },
    { method: 'DELETE', path: pod, body: { dryRun: ['All'] } },
    { method: 'POST', path: ['apis', 'authorization.k8s.io', 'v1', 'selfsubjectaccessreviews'] },
  ])('sends %j', async (request) => {
    const { client, requests } = await cluster();
    await readOnlyClient(client).request(request);
    expect(requests).toHaveLength(1);
  });

  test.for([
    WRITE,
    { method: 'DELETE', path: pod },
    { method: 'DELETE', path: pod, query: dryRun, body: {} },
    { method: 'POST', path: ['apis', 'example.com', 'v1', 'selfsubjectaccessreviews'] },
    { path: [...pod, 'exec'], query: dryRun },
  ])('refuses %j', async (request) => {
    const { client, requests } = await cluster();
    await expect(readOnlyClient(client).request(request)).rejects.toMatchObject({ code: 'read-only' });
    await expect(readOnlyClient(client).stream(request)).rejects.toMatchObject({ code: 'read-only' });
    expect(requests).toEqual([]);
  });
});
