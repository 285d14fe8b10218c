import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { expect, test } from '@playwright/test';
import { WebSocket } from 'ws';
import { SOCKET_PATH, SOCKET_PROTOCOL } from '#core/api/socket-terms.ts';
import { ACCEPT_TABLE } from '#server/operations/lists/table.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { startKadastre } from '../e2e/kadastre.ts';
import { copyConfigMaps, GATEWAY } from './copies.ts';
import { compare, fillNamespace, judged, peakMegabytes, report, timed } from './measure.ts';
import { startQuietCluster } from './quiet-cluster.ts';
import { replayedUpdates, scrollAndFilter, writtenUpdates } from './updates.ts';

const ROUNDS = 5;
const TABS = 50;
const NAMESPACE = 'rows';
const PATH = ['api', 'v1', 'namespaces', NAMESPACE, 'configmaps'];

test.describe.configure({ mode: 'serial' });

let cluster;
let plane;
let tenThousand;

test.beforeAll(async () => {
  cluster = await startQuietCluster({ storeFlags: [GATEWAY] });
  ({ plane } = cluster);
  await fillNamespace(plane.client, NAMESPACE, 1);
});
test.afterAll(() => cluster.stop());

let filled = 1;
async function fillTo(count) {
  await copyConfigMaps(plane, NAMESPACE, count, filled);
  filled = count;
}

async function standBy(page, namespace = NAMESPACE, address = cluster.link) {
  await page.goto(address);
  await page.waitForURL(/\/c\//);
  await page.goto(page.url().replace(/[^/]+$/, `${namespace}/Service.v1`));
  // The editor is prefetched in this time, as it is while a person reads.
  await page.waitForTimeout(3000);
}

/** Runs in the page. Both times end once the frame that shows the result is painted. */
async function clickAndTime(element, total) {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const until = async (holds) => {
    while (!holds()) {
      if (performance.now() - started > 240_000) throw new Error(`The list never had ${total} rows`);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    await painted();
    return performance.now() - started;
  };
  const started = performance.now();
  element.click();
  const first = await until(() => document.querySelector('[aria-label=ConfigMaps] [role=rowheader]'));
  const all = await until(() => document.querySelector('[role=grid]').ariaRowCount === String(total + 1));
  return { first, all };
}

const openList = (page, count) =>
  page.getByRole('link', { name: 'ConfigMaps' }).evaluate(clickAndTime, count);

/** Leaving a list makes the server drop its copy, so each round starts with none. */
async function leaveList(page) {
  await page.getByRole('link', { name: 'Services' }).click();
  await page.waitForTimeout(1500);
}

async function readRaw() {
  await finished((await plane.client.stream({ path: PATH, accept: ACCEPT_TABLE })).resume());
}

/** A second Kadastre, so that the proxy adds nothing to the other figures. */
async function underUpdates(page, count) {
  const proxy = await startFaultProxy(plane.access);
  const proxied = startKadastre(['--kubeconfig', proxy.kubeconfig]);
  await standBy(page, NAMESPACE, await proxied.printed('stdout', /(http\S+)/));
  await openList(page, count);
  await scrollAndFilter(page, `${count} rows, replayed`, await replayedUpdates(plane.client, PATH, proxy));
  await scrollAndFilter(page, `${count} rows, written`, writtenUpdates(plane.client, PATH, count));
  await page.goto('about:blank');
  await proxied.stop();
  await proxy.close();
}

/** To the server a tab is a socket. Fifty real ones would each start the editor, in 3 GB together. */
test(`${TABS} tabs on one list`, async ({ page }) => {
  const namespace = 'tabs';
  await fillNamespace(plane.client, namespace, 10);
  await standBy(page, namespace);
  const before = await cluster.watchesOf('configmaps');
  await openList(page, 10);
  const [address, token] = cluster.link.split('#token=');
  const query = { context: plane.client.context, apiVersion: 'v1', kind: 'ConfigMap', namespace };
  async function follow() {
    const headers = { authorization: `Bearer ${token}` };
    const socket = new WebSocket(`${address}api/v1${SOCKET_PATH}`, SOCKET_PROTOCOL, { headers });
    await once(socket, 'open');
    socket.send(JSON.stringify({ type: 'subscribe', id: 1, topic: 'list', query }));
    const [message] = await once(socket, 'message');
    expect(JSON.parse(message).update.rows).toHaveLength(10);
    return socket;
  }
  const others = await Promise.all(Array.from({ length: TABS - 1 }, follow));
  const watches = (await cluster.watchesOf('configmaps')) - before;
  for (const socket of others) socket.close();
  report(`Upstream watches for ${TABS} tabs: ${judged(watches, 1, ' watch')}`);
});

test('10,000 ConfigMaps', async ({ page }) => {
  const count = 10_000;
  await fillTo(count);
  await standBy(page);
  const kubectl = () => cluster.kubectl(['get', 'configmaps', '-n', NAMESPACE, '--chunk-size=0']);
  await kubectl();

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const baselines = { raw: await timed(() => readRaw()), kubectl: await timed(kubectl) };
    rounds.push({ ...baselines, ...(await openList(page, count)) });
    await leaveList(page);
  }
  const each = (name) => rounds.map((round) => round[name]);
  compare('First rows of 10,000', each('first'), 'kubectl get --chunk-size=0', each('kubectl'), 0.2);
  compare('All 10,000', each('all'), 'the raw Table request', each('raw'), 1.8);
  tenThousand = each('all');

  await underUpdates(page, count);
});

test('40,000 ConfigMaps', async ({ page }) => {
  const count = 40_000;
  await fillTo(count);
  await underUpdates(page, count);
});

test('100,000 ConfigMaps', async ({ page }) => {
  const count = 100_000;
  await fillTo(count);
  await standBy(page);
  const session = await page.context().newCDPSession(page);
  const [times, heaps] = [[], []];
  for (let round = 0; round < 3; round++) {
    times.push((await openList(page, count)).all);
    heaps.push((await session.send('Runtime.getHeapUsage')).usedSize / 1e6);
    await leaveList(page);
  }
  if (tenThousand) compare('All 100,000', times, '10,000', tenThousand, 12);
  report(`The server's peak resident memory: ${judged(peakMegabytes(cluster.kadastre.pid), 200, ' MB')}`);
  report(`The tab's heap, uncollected: ${judged(Math.max(...heaps), 300, ' MB')}`);
});
