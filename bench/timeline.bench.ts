import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { refOf } from '#core/object/identity.ts';
import { REVISION } from '#core/object/well-known.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { binary } from '#test/binaries.ts';
import { deployment } from '#test/objects.ts';
import { objectUrl } from '#web/api/links.ts';
import { compare, report, timed, timeToPaint } from './measure.ts';
import { startQuietCluster } from './quiet-cluster.ts';

const ENTRIES = Number(process.env.KADASTRE_BENCH_ENTRIES ?? 10_000);
const REVISIONS = 10;
const ROUNDS = 7;
const BASELINE = 'kubectl rollout history';

test.describe.configure({ timeout: 1_800_000 });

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
  const read = async () => (await fetch(url, { headers: { authorization: `Bearer ${token}` } })).text();
  const recorded = async () =>
    JSON.parse(await read()).entries.filter((entry) => entry.origin === 'recorded').length;

  await deploy(0);
  await read();
  for (let step = 1; step <= ENTRIES; step++) {
    const written = await deploy(step);
    if (step > ENTRIES - REVISIONS) await keepRevision(written, step - ENTRIES + REVISIONS, step);
  }
  await expect.poll(recorded, { timeout: 60_000 }).toBe(ENTRIES);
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
    tabs.push(await tab.evaluate(timeToPaint, `build-${ENTRIES - 1}-done`));
    await page.goto('about:blank');
    replies.push(await timed(read));
    baselines.push(await timed(history));
  }
  report(`The reply has ${((await read()).length / 1e6).toFixed(1)} MB`);
  compare('GET object/timeline', replies, BASELINE, baselines, 2);
  compare('Opening the Timeline tab', tabs, BASELINE, baselines, 2);
});
