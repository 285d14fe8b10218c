import { execFile } from 'node:child_process';
import { readdir, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { refOf } from '#core/object/identity.ts';
import { REVISION } from '#core/object/well-known.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { recordsFolder } from '#server/folders.ts';
import { binary } from '#test/binaries.ts';
import { deployment } from '#test/objects.ts';
import { objectUrl } from '#web/api/links.ts';
import { compare, report, timed, timeToPaint } from './measure.ts';
import { startQuietCluster } from './quiet-cluster.ts';

const ENTRIES = Number(process.env.KADASTRE_BENCH_ENTRIES ?? 10_000);
const REVISIONS = 10;
const ROUNDS = 7;
/** As many as the tab asks for. */
const PAGE = 200;
const BATCH = 500;
const BASELINE = 'kubectl rollout history';

test.describe.configure({ timeout: 300_000 });

let cluster;
test.beforeAll(async () => {
  cluster = await startQuietCluster();
});
test.afterAll(() => cluster.stop());

const APP = deployment('default');
const imageAt = (step) => `shop/api:build-${step}-done`;
const templateAt = (step) => ({
  ...APP.spec.template,
  spec: { containers: [{ name: 'api', image: imageAt(step) }] },
});
const apply = async (object) => (await applyObject(cluster.plane.client, object, { manager: 'ci' })).body;
const deploy = (step) => apply({ ...APP, spec: { ...APP.spec, template: templateAt(step) } });

/** No controller runs here, so this stands in for the one that keeps a ReplicaSet for each revision. */
function keepRevision({ apiVersion, kind, metadata: { name, namespace, uid } }, revision, step) {
  const { selector } = APP.spec;
  return apply({
    apiVersion,
    kind: 'ReplicaSet',
    metadata: {
      name: `${name}-${revision}`,
      namespace,
      labels: selector.matchLabels,
      annotations: { [REVISION]: String(revision) },
      ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
    },
    spec: { replicas: 0, selector, template: templateAt(step) },
  });
}

/** Adds copies of a real entry to the record, one for each second of the past. Real writes would take minutes. */
async function fillRecord(model, count) {
  const records = recordsFolder(process.env);
  const { record } = openContexts({ kubeconfig: cluster.plane.kubeconfig, records }).client();
  const began = Date.now();
  const timeAt = (step) => new Date(Date.parse(model.time) - (count - step) * 1000);
  const segments = async () =>
    (await readdir(records, { recursive: true }))
      .filter((path) => /entries\/\w+\/./.test(path))
      .map((path) => join(records, path));
  const others = await segments();
  for (let step = 0; step < count; step++) {
    const changes = [
      { ...model.changes[0], before: imageAt(`old-${step}`), after: imageAt(`old-${step + 1}`) },
    ];
    const id = `${model.id}-${step}`;
    record.append([{ ...model, id, resourceVersion: undefined, time: timeAt(step).toJSON(), changes }]);
    if ((step + 1) % BATCH !== 0 && step + 1 < count) continue;
    await record.flush();
    // A file is as old as its last entry, as if it had been written then.
    for (const file of (await segments()).filter((each) => !others.includes(each)))
      if ((await stat(file)).mtimeMs >= began) await utimes(file, timeAt(step), timeAt(step));
  }
}

function history() {
  const { kubeconfig } = cluster.plane;
  const own = ['--kubeconfig', kubeconfig, '--cache-dir', `${kubeconfig}.cache`, '-n', 'default'];
  return promisify(execFile)(binary('kubectl'), [
    ...own,
    'rollout',
    'history',
    `deploy/${APP.metadata.name}`,
  ]);
}

test(`a timeline of ${ENTRIES} entries`, async ({ page }) => {
  const { context } = cluster.plane.client;
  const [origin, token] = cluster.link.split(/\/?#token=/);
  const url = `${origin}/api/v1/contexts/${context}/object/timeline?${new URLSearchParams(refOf(APP))}`;
  const read = async (query = '') =>
    (await fetch(url + query, { headers: { authorization: `Bearer ${token}` } })).text();
  const readPage = () => read(`&limit=${PAGE}`);
  const recorded = async () =>
    JSON.parse(await read()).entries.filter((entry) => entry.origin === 'recorded');

  await deploy(0);
  await read();
  for (let step = 1; step <= REVISIONS; step++) await keepRevision(await deploy(step), step, step);
  await expect.poll(recorded).toHaveLength(REVISIONS);
  // The server saves its own entries within a second.
  await page.waitForTimeout(1000);
  await fillRecord((await recorded()).at(-1), ENTRIES - REVISIONS);
  expect((await recorded()).length).toBe(ENTRIES);
  await history();
  await page.goto(cluster.link);
  await page.waitForURL(/\/c\//);

  const [replies, tabs, baselines] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    // Each round loads the page anew, on a tab that does not read the timeline.
    await page.goto(origin + objectUrl(context, refOf(APP), 'owners'));
    const tab = page.locator(`a[href="${objectUrl(context, refOf(APP), 'timeline')}"]`).first();
    await tab.waitFor();
    await page.waitForTimeout(1000);
    // Only the newest entry has the image before the present one.
    tabs.push(await tab.evaluate(timeToPaint, `build-${REVISIONS - 1}-done`));
    await page.goto('about:blank');
    replies.push(await timed(readPage));
    baselines.push(await timed(history));
  }
  report(`A page of ${PAGE} entries has ${((await readPage()).length / 1e3).toFixed(0)} kB`);
  compare('GET object/timeline', replies, BASELINE, baselines, 2);
  compare('Opening the Timeline tab', tabs, BASELINE, baselines, 2);
});
