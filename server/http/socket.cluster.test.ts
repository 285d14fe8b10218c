import { once } from 'node:events';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { Replica } from '#core/list/replica.ts';
import { access, apply, client, newNamespace } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { startTestServer } from '#test/server.ts';
import { MAX_SUBSCRIPTIONS } from './socket-session.ts';

const proxy = await startFaultProxy(access);
const server = await startTestServer({ kubeconfig: proxy.kubeconfig });
afterAll(() => Promise.all([server.close(), proxy.close()]));

function dial({ token = server.token, path = 'api/v1/socket', headers = {} } = {}) {
  const bearer = token ? [`bearer.${Buffer.from(token).toString('base64url')}`] : [];
  return new WebSocket(server.url + path, [...bearer, 'kadastre.v1'], { headers });
}

async function openTab() {
  const socket = dial({ headers: { origin: new URL(server.url).origin } });
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const lists = [];
  const send = (message) => socket.send(JSON.stringify(message));
  socket.on('message', (data: Buffer) => {
    const { type, id, update } = JSON.parse(data.toString());
    if (type !== 'update') return;
    lists[id].apply(update);
    send({ type: 'ack', id });
  });
  function subscribe(query) {
    const id = lists.push(new Replica()) - 1;
    send({
      type: 'subscribe',
      id,
      topic: 'list',
      query: { context: client.context, apiVersion: 'v1', kind: 'Secret', ...query },
    });
    return lists[id];
  }
  return { socket, send, subscribe };
}

test.each([
  ['no token', { token: '' }, 401],
  ['a wrong token', { token: 'wrong' }, 401],
  ['the token in the URL', { token: '', path: `api/v1/socket?token=${server.token}` }, 401],
  ['another Origin', { headers: { origin: 'https://example.test' } }, 403],
  ['an Origin on another port', { headers: { origin: 'http://127.0.0.1:1' } }, 403],
  ['another Host', { headers: { host: 'example.test' } }, 403],
  ['another path', { path: 'api/v1/other' }, 404],
])('refuses %s', async (_, options, status) => {
  await expect(once(dial(options), 'open')).rejects.toThrow(`Unexpected server response: ${status}`);
});

test('does not echo the token', async () => {
  expect((await openTab()).socket.protocol).toBe('kadastre.v1');
});

test.each([
  ['text that is not JSON', '{', 1008],
  ['a message of the wrong shape', '{"type":"subscribe","id":1}', 1008],
  ['an unknown topic', '{"type":"subscribe","id":1,"topic":"other","query":{}}', 1008],
  ['an oversized message', ' '.repeat(100_000), 1009],
])('closes on %s', async (_, text, code) => {
  const { socket } = await openTab();
  socket.send(text);
  expect((await once(socket, 'close'))[0]).toBe(code);
});

test('fifty tabs share one watch, which ends when the last leaves', async () => {
  const namespace = await newNamespace();
  const watches = { path: new RegExp(`${namespace}/secrets.*watch=true`) };
  const tabs = await Promise.all(Array.from({ length: 50 }, openTab));
  const lists = tabs.map((tab) => tab.subscribe({ namespace }));
  await expect.poll(() => lists.every(({ snapshot }) => snapshot.state === 'live')).toBe(true);
  expect(proxy.countOpen(watches)).toBe(1);

  for (const { socket } of tabs.slice(1)) socket.terminate();
  await apply('test', { apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name: 'new' } });
  await expect.poll(() => lists[0].snapshot.rows).toMatchObject([{ name: 'new' }]);

  tabs[0].send({ type: 'unsubscribe', id: 0 });
  await expect.poll(() => proxy.countOpen(watches)).toBe(0);
});

test('a list that cannot be served fails alone', async () => {
  const namespace = await newNamespace();
  const { subscribe } = await openTab();
  const unknown = subscribe({ context: 'elsewhere' });
  const lists = Array.from({ length: MAX_SUBSCRIPTIONS + 1 }, () => subscribe({ namespace }));
  await expect.poll(() => lists[0].snapshot.state).toBe('live');
  expect(unknown.snapshot).toMatchObject({ state: 'failed', error: { code: 'not-found' } });
  await expect.poll(() => lists.at(-1).snapshot.error?.code).toBe('too-large');
});
