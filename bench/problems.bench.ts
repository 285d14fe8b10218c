import { expect, test } from '@playwright/test';
import pMap from 'p-map';
import { compare, judged, median, peakMegabytes, report, timed } from './measure.ts';
import { startQuietCluster } from './quiet-cluster.ts';

const DEPLOYMENTS = Number(process.env.KADASTRE_BENCH_DEPLOYMENTS ?? 1000);
const REPLICAS = 10;
const NAMESPACES = 10;
const ROUNDS = 3;
const TABS = 5;

const CONTAINER = {
  name: 'web',
  image: 'registry.example/shop/web:5.13.0',
  env: Array.from({ length: 8 }, (_, index) => ({ name: `SETTING_${index}`, value: `value-${index}` })),
  resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
  readinessProbe: { httpGet: { path: '/ready', port: 8080 } },
};

let cluster;
test.beforeAll(async () => {
  cluster = await startQuietCluster();
});
test.afterAll(() => cluster.stop());

const nameOf = (index) => `app-${String(index).padStart(4, '0')}`;
const namespaceOf = (index) => `team-${Math.floor((index * NAMESPACES) / DEPLOYMENTS)}`;
const pathOf = (index, plural) => [
  ...(plural === 'pods' ? ['api', 'v1'] : ['apis', 'apps', 'v1']),
  'namespaces',
  namespaceOf(index),
  plural,
];
const create = async (path, body) =>
  (await cluster.plane.client.request({ method: 'POST', path, body })).body;
const setStatus = (path, status) =>
  cluster.plane.client.request({
    method: 'PATCH',
    path: [...path, 'status'],
    contentType: 'application/merge-patch+json',
    body: { status },
  });
const below = ({ apiVersion, kind, metadata: { name, uid } }) => [
  { apiVersion, kind, name, uid, controller: true },
];

// No controller runs here, so these stand in for the statuses that they and a kubelet would write.
function setPod(index, replica, ready) {
  const crashing = {
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { exitCode: 1, reason: 'Error' } },
  };
  return setStatus([...pathOf(index, 'pods'), `${nameOf(index)}-${replica}`], {
    phase: 'Running',
    conditions: ['Initialized', 'Ready', 'ContainersReady', 'PodScheduled'].map((type) => ({
      type,
      status: ready || !type.endsWith('Ready') ? 'True' : 'False',
      lastTransitionTime: new Date().toISOString(),
    })),
    containerStatuses: [
      {
        name: 'web',
        image: CONTAINER.image,
        imageID: '',
        ready,
        restartCount: ready ? 0 : 5,
        ...(ready ? { state: { running: {} } } : crashing),
      },
    ],
  });
}

async function createApp(index, broken) {
  const name = nameOf(index);
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [CONTAINER] } };
  const spec = { replicas: REPLICAS, selector: { matchLabels: labels }, template };
  const deployment = await create(pathOf(index, 'deployments'), { metadata: { name }, spec });
  const set = await create(pathOf(index, 'replicasets'), {
    metadata: { name, labels, ownerReferences: below(deployment) },
    spec,
  });
  for (let replica = 0; replica < REPLICAS; replica++) {
    const metadata = { name: `${name}-${replica}`, labels, ownerReferences: below(set) };
    await create(pathOf(index, 'pods'), { metadata, spec: template.spec });
    await setPod(index, replica, !broken || replica > 0);
  }
  const available = REPLICAS - Number(broken);
  await setStatus([...pathOf(index, 'deployments'), name], {
    observedGeneration: 1,
    replicas: REPLICAS,
    updatedReplicas: REPLICAS,
    readyReplicas: available,
    availableReplicas: available,
    conditions: [
      { type: 'Available', status: 'True' },
      { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
    ],
  });
}

const shows = (page, text) =>
  page.waitForFunction((wanted) => document.querySelector('main')?.textContent.includes(wanted), text, {
    timeout: 60_000,
  });

test(`${DEPLOYMENTS * REPLICAS} Pods`, async ({ page, context }) => {
  for (let index = 0; index < NAMESPACES; index++)
    await create(['api', 'v1', 'namespaces'], { metadata: { name: `team-${index}` } });
  // The one that is broken comes last in every list.
  const last = DEPLOYMENTS - 1;
  await pMap(Array(DEPLOYMENTS).keys(), (index) => createApp(index, index === last), { concurrency: 16 });
  const watchesBefore = await cluster.watchesOf('pods');
  await cluster.kubectl(['get', 'pods', '-A']);
  await page.goto(cluster.link);
  await page.waitForURL(/\/c\//);
  const overview = page.url().replace(/[^/]+$/, '-');

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    // With no tab left the server forgets all, so each round starts from nothing, and includes loading the page.
    await page.goto('about:blank');
    await page.waitForTimeout(3000);
    const baseline = await timed(() => cluster.kubectl(['get', 'pods', '-A']));
    const first = await timed(() =>
      page.goto(overview, { waitUntil: 'commit' }).then(() => shows(page, nameOf(last))),
    );
    const all = first + (await timed(() => shows(page, 'problem · Live')));
    const fresh = await timed(() => setPod(round, 0, false).then(() => shows(page, nameOf(round))));
    await setPod(round, 0, true);
    rounds.push({ baseline, first, all, fresh });
  }
  const each = (name) => rounds.map((round) => round[name]);
  compare('First problem on screen', each('first'), 'kubectl get pods -A', each('baseline'), 0.5);
  report(`Everything read: ${median(each('all')).toFixed(0)} ms`);
  report(`A new problem, at worst: ${judged(Math.max(...each('fresh')), 2000, ' ms')}`);

  for (let tab = 1; tab < TABS; tab++) {
    const other = await context.newPage();
    await other.goto(overview);
    await expect(other.getByRole('link', { name: nameOf(last) })).toBeVisible();
  }
  report(
    `Watches of Pods for ${TABS} tabs: ${judged((await cluster.watchesOf('pods')) - watchesBefore, 1, ' watch')}`,
  );
  report(`The server's peak resident memory: ${judged(peakMegabytes(cluster.kadastre.pid), 300, ' MB')}`);
});
