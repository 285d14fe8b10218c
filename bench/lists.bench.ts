import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { finished } from 'node:stream/promises';
import { expect, test } from '@playwright/test';
import { ACCEPT_TABLE } from '#server/operations/lists/table.ts';
import { binary } from '#test/binaries.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { startKadastre } from '../e2e/kadastre.ts';
import { compare, fillNamespace, judged, report, timed } from './measure.ts';
import { startQuietCluster } from './quiet-cluster.ts';
import { replayedUpdates, scrollAndFilter, writtenUpdates } from './updates.ts';

const ROUNDS = 5;
const NAMESPACE = 'rows';
const PATH = ['api', 'v1', 'namespaces', NAMESPACE, 'configmaps'];

test.describe.configure({ mode: 'serial', timeout: 1_800_000 });

let plane;
let kadastre;
let link;
let stop;
let tenThousand;

test.beforeAll(async () => {
  ({ plane, kadastre, link, stop } = await startQuietCluster());
});
test.afterAll(() => stop());

let filled = 0;
async function fillTo(count) {
  await fillNamespace(plane.client, NAMESPACE, count, filled);
  filled = count;
}

async function standBy(page, namespace = NAMESPACE, address = link) {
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
    while (!holds()) await new Promise((resolve) => setTimeout(resolve, 5));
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

test('10,000 ConfigMaps', async ({ page }) => {
  const count = 10_000;
  await fillTo(count);
  await standBy(page);
  const get = [
    '--kubeconfig',
    plane.kubeconfig,
    '--cache-dir',
    `${plane.kubeconfig}.cache`,
    'get',
    'configmaps',
  ];
  const kubectl = async () => execFileSync(binary('kubectl'), [...get, '-n', NAMESPACE, '--chunk-size=0']);
  await kubectl();

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const baselines = { raw: await timed(() => readRaw()), kubectl: await timed(kubectl) };
    rounds.push({ ...baselines, ...(await openList(page, count)) });
    await leaveList(page);
  }
  const each = (name) => rounds.map((round) => round[name]);
  compare('First rows of 10,000', each('first'), 'kubectl get --chunk-size=0', each('kubectl'), 0.2);
  compare('All 10,000', each('all'), 'the raw Table request', each('raw'), 2.5);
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
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${kadastre.pid}/status`, 'utf8'))[1];
  report(`The server's peak resident memory: ${judged((peak * 1024) / 1e6, 250, ' MB')}`);
  report(`The tab's heap, uncollected: ${judged(Math.max(...heaps), 300, ' MB')}`);
});

test('50 tabs on one list', async ({ context }) => {
  await fillNamespace(plane.client, 'tabs', 10);
  const watches = async () => {
    const metrics = execFileSync(
      binary('kubectl'),
      ['--kubeconfig', plane.kubeconfig, 'get', '--raw', '/metrics'],
      { maxBuffer: Infinity },
    );
    const gauges =
      String(metrics).match(
        /^apiserver_longrunning_requests.*resource="configmaps".*verb="WATCH".* \d+$/gm,
      ) ?? [];
    return gauges.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  };
  const first = await context.newPage();
  await standBy(first, 'tabs');
  const before = await watches();
  for (let tab = 0; tab < 50; tab++) {
    const page = await context.newPage();
    await page.goto(first.url().replace('Service.v1', 'ConfigMap.v1'));
    await expect(page.getByRole('rowheader')).toHaveCount(10);
  }
  report(`Upstream watches for 50 tabs: ${judged((await watches()) - before, 1, ' watch')}`);
});
