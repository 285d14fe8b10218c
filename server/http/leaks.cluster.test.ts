import { once } from 'node:events';
import { ClientRequest } from 'node:http';
import { queryObjects } from 'node:v8';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { refOf } from '#core/object/identity.ts';
import { RowStore } from '#server/operations/lists/row-store.ts';
import { access, apply, client, newNamespace } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { configMap } from '#test/objects.ts';
import { startTestServer } from '#test/server.ts';

const TABS = 10;
const PAGES_PER_TAB = 100;

/** Counts after a full garbage collection. */
const alive = (type) => queryObjects(type, { format: 'count' });

test('after 1,000 page changes, the server has let go of every list and watch', async () => {
  const proxy = await startFaultProxy(access);
  const server = await startTestServer({ kubeconfig: proxy.kubeconfig });
  onTestFinished(() => Promise.all([server.close(), proxy.close()]));
  const ref = refOf(await apply('test', configMap(await newNamespace())));

  /** Pages are left at once, or once they are shown, and the last by the tab closing. Each has a list of its own. */
  async function browse(tab) {
    const bearer = `bearer.${Buffer.from(server.token).toString('base64url')}`;
    const socket = new WebSocket(`${server.url}api/v1/socket`, [bearer, 'kadastre.v1']);
    await once(socket, 'open');
    const send = (message) => socket.send(JSON.stringify(message));
    for (let id = 1; id <= PAGES_PER_TAB; id++) {
      send({ type: 'unsubscribe', id: id - 1 });
      const query = { ...ref, name: undefined, context: client.context, labelSelector: `!page-${tab}-${id}` };
      send({ type: 'subscribe', id, topic: 'list', query });
      send({ type: 'unsubscribe', id: -id + 1 });
      const object = { ...ref, context: client.context, name: `page-${tab}-${id}` };
      if (id % 10 === 0) send({ type: 'subscribe', id: -id, topic: 'object', query: object });
      if (id % 2 === 0) await server.call('GET /object', { query: ref });
    }
    return socket;
  }
  const sockets = await Promise.all(Array.from({ length: TABS }, (_, tab) => browse(tab)));
  await expect.poll(() => proxy.countOpen({ path: /watch=true/ })).toBeGreaterThanOrEqual(TABS);
  for (const socket of sockets) socket.terminate();

  await expect.poll(() => proxy.countOpen()).toBe(0);
  // Idle connections are kept for a while, so these depend on the tabs, but not on the pages.
  expect(await proxy.countConnections()).toBeLessThan(10 * TABS);
  expect(alive(ClientRequest)).toBeLessThan(10 * TABS);
  await expect.poll(() => alive(RowStore)).toBe(0);
});
