import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@playwright/test';
import { fillNamespace, judged, mapName, peakMegabytes, report, timed } from './measure.ts';
import { startQuietCluster } from './quiet-cluster.ts';

const OBJECTS = Number(process.env.KADASTRE_BENCH_OBJECTS ?? 10_000);
const SECONDS = Number(process.env.KADASTRE_BENCH_SECONDS ?? 60);
const PER_SECOND = 200;
const IN_FLIGHT = 32;
/** A prime, so that changes are spread over all the objects. */
const STRIDE = 7919;
const NAMESPACE = 'recorded';

let cluster;
test.beforeAll(async () => {
  cluster = await startQuietCluster();
});
test.afterAll(() => cluster.stop());

async function call(route, body?) {
  const link = new URL(cluster.link);
  const token = decodeURIComponent(link.hash.replace('#token=', ''));
  const reply = await fetch(`${link.origin}/api/v1/contexts/${cluster.plane.client.context}${route}`, {
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  expect(reply.status).toBe(200);
  return reply.json();
}

/** Gives the time at which the API server confirmed each write, by the resourceVersion that it made. */
async function writeSteadily() {
  const confirmed = new Map<string, number>();
  const write = async (index) => {
    const name = mapName((index * STRIDE) % OBJECTS);
    const { body } = await cluster.plane.client.request({
      method: 'PATCH',
      path: ['api', 'v1', 'namespaces', NAMESPACE, 'configmaps', name],
      query: { fieldManager: `writer-${index % 3}` },
      contentType: 'application/merge-patch+json',
      body: { data: { changed: String(index) } },
    });
    confirmed.set(body.metadata.resourceVersion, Date.now());
  };
  const [started, total] = [performance.now(), SECONDS * PER_SECOND];
  const sent: Promise<void>[] = [];
  while (sent.length < total) {
    const due = Math.min(total, ((performance.now() - started) / 1000) * PER_SECOND);
    while (sent.length < due && sent.length - confirmed.size < IN_FLIGHT) sent.push(write(sent.length));
    await sleep(10);
  }
  await Promise.all(sent);
  return { confirmed, rate: total / ((performance.now() - started) / 1000) };
}

async function recordedChanges() {
  const entries = [];
  for (let page = { more: true }; page.more;) {
    const before = entries.length > 0 ? `&before=${encodeURIComponent(entries.at(-1).id)}` : '';
    page = await call(`/timeline?namespace=${NAMESPACE}&field=changed${before}`);
    expect(page.warnings).toEqual([]);
    entries.push(...page.entries);
  }
  return entries;
}

test(`recording ${OBJECTS} objects`, async () => {
  await fillNamespace(cluster.plane.client, NAMESPACE, OBJECTS);
  const start = await timed(() => call('/timeline/recording', { namespace: NAMESPACE, on: true }));
  report(`Starting to record ${OBJECTS} ConfigMaps of 2 kB: ${start.toFixed(0)} ms`);

  const { confirmed, rate } = await writeSteadily();
  await sleep(2000);
  const peak = peakMegabytes(cluster.kadastre.pid);
  const entries = await recordedChanges();
  const pace = rate < PER_SECOND * 0.95 ? ` (the API server MISSES the pace of ${PER_SECOND})` : '';
  report(`${entries.length} of ${confirmed.size} changes recorded, at ${rate.toFixed(0)} a second${pace}`);
  expect(entries.map((entry) => entry.resourceVersion).toSorted()).toEqual([...confirmed.keys()].toSorted());

  const lags = entries.map(({ time, resourceVersion }) => Date.parse(time) - confirmed.get(resourceVersion));
  report(`From a write to its entry, at worst: ${judged(Math.max(...lags), 2000, ' ms')}`);
  report(`The server's peak resident memory while recording: ${judged(peak, 300, ' MB')}`);
  report(`After also reading all of those changes: ${peakMegabytes(cluster.kadastre.pid).toFixed(0)} MB`);
});
