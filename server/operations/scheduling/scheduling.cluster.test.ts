import fc from 'fast-check';
import pMap from 'p-map';
import { afterAll, describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { entryOf, taintProblems, tolerationProblems } from '#core/scheduling/entries.ts';
import { judge } from '#core/scheduling/judge.ts';
import { placementOf, schedulingFactsQuery } from '#core/scheduling/placement.ts';
import { describeToleration, readToleration } from '#core/scheduling/taints.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { mergePatch } from '#sandbox/writes.ts';
import { applyObject, getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { hasControllers } from '#test/binaries.ts';
import { clusterTools, uniqueName } from '#test/cluster-tools.ts';
import { deployment } from '#test/objects.ts';
import { schedulingCase } from '#test/scheduling.ts';
import { startTestServer } from '#test/server.ts';
import { evictionWarnings } from './evictions.ts';
import { readSchedulingFacts } from './scheduling.ts';

// Its own, because other tests' Pods must not land on these Nodes.
const plane = await startControlPlane(console.error);
const server = await startTestServer({ kubeconfig: plane.kubeconfig });
const { client, apply, newNamespace, userWith } = clusterTools(plane.kubeconfig);
afterAll(() => server.close().then(() => plane.stop()));

const TEMPLATE = ['spec', 'template', 'spec'];
const containers = [{ name: 'api', image: 'shop/api:1' }];
const pod = (namespace, name, spec) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace, name },
  spec: { containers, ...spec },
});
const podsIn = (namespace) => listObjects(client, { apiVersion: 'v1', kind: 'Pod' }, { namespace });
const decisionOf = ({ spec, status }) =>
  spec.nodeName
    ? true
    : status.conditions?.some(({ reason }) => reason === 'Unschedulable')
      ? false
      : undefined;

async function addNode(name, spec, labels = {}) {
  const capacity = { cpu: '8', memory: '8Gi', pods: '20' };
  const node = {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { ...labels, case: name } },
    status: { capacity, allocatable: capacity },
  };
  await client.request({ method: 'POST', path: ['api', 'v1', 'nodes'], body: node });
  // This also lifts the taint that admission gives a new Node.
  return mergePatch(client, node, { spec: { taints: [], ...spec } }, { manager: 'kubelet' });
}

/** The scheduler hears of Nodes in order, so once it has used the last one it knows them all. */
async function waitForScheduler() {
  const [name, namespace] = [uniqueName('last'), await newNamespace()];
  await addNode(name, {});
  await apply('test', pod(namespace, name, { nodeSelector: { case: name } }));
  await expect.poll(async () => decisionOf((await podsIn(namespace))[0])).toBe(true);
}

describe.skipIf(!hasControllers)('beside the real controllers', () => {
  test('Pods get exactly the tolerations that we expect Kubernetes to add', async () => {
    const namespace = await newNamespace();
    const sandboxed = { key: 'sandboxed', operator: 'Exists', effect: 'NoSchedule' };
    await addNode('home', { taints: [sandboxed].map(({ key, effect }) => ({ key, effect })) });
    await apply('test', {
      apiVersion: 'node.k8s.io/v1',
      kind: 'RuntimeClass',
      metadata: { name: 'sandboxed' },
      handler: 'runsc',
      scheduling: { nodeSelector: { case: 'home' }, tolerations: [sandboxed] },
    });
    const outage = (condition, rest) => ({ key: `node.kubernetes.io/${condition}`, ...rest });
    const specs = [
      { tolerations: [sandboxed], hostNetwork: true },
      {
        tolerations: [
          sandboxed,
          outage('not-ready', { operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 5 }),
        ],
      },
      { tolerations: [sandboxed, outage('unreachable', { value: 'never' })] },
      { tolerations: [{ operator: 'Exists' }] },
    ];
    const workloads = [
      ...['Deployment', 'DaemonSet'].flatMap((kind) => specs.map((spec) => ({ kind, spec }))),
      { kind: 'Deployment', spec: { runtimeClassName: 'sandboxed' } },
    ];
    for (const { kind, spec } of workloads) {
      const object = { ...deployment(namespace, containers, { paused: undefined }), kind };
      Object.assign(
        object.spec.template.spec,
        spec.runtimeClassName ? {} : { nodeSelector: { case: 'home' } },
        spec,
      );
      await apply('test', object);
      const made = async () =>
        (await podsIn(namespace)).find(({ metadata }) => metadata.labels.app === object.metadata.name);
      await expect.poll(made).toBeDefined();

      const { runtimeClass } = await readSchedulingFacts(client, schedulingFactsQuery(object, TEMPLATE));
      const expected = placementOf(object, TEMPLATE, runtimeClass);
      const { tolerations, nodeSelector } = (await made()).spec;
      expect(expected.tolerations.map(describeToleration), `${kind} ${JSON.stringify(spec)}`).toEqual(
        tolerations.map(readToleration).map(describeToleration),
      );
      expect(Object.fromEntries(expected.nodeSelector)).toEqual(nodeSelector);
    }
  });

  test('a DaemonSet with a nodeName keeps off a tainted Node, and none minds PreferNoSchedule', async () => {
    const namespace = await newNamespace();
    for (const [effect, verdict, desired] of [
      ['NoSchedule', 'blocked', 0],
      ['PreferNoSchedule', 'schedulable', 1],
    ]) {
      const nodeName = uniqueName('pinned');
      await addNode(nodeName, { taints: [{ key: 'reserved', effect }] });
      await waitForScheduler();
      const object = { ...deployment(namespace, containers, { paused: undefined }), kind: 'DaemonSet' };
      Object.assign(object.spec.template.spec, { nodeName });
      const query = refOf(await apply('test', object));
      await expect
        .poll(async () => (await getObject(client, query)).status)
        .toMatchObject({ observedGeneration: 1, desiredNumberScheduled: desired });
      const { nodes } = await server.call('GET /object/scheduling', { query });
      expect(nodes.find(({ name }) => name === nodeName).verdict).toBe(verdict);
    }
  });

  test('the scheduler and the eviction controller decide as we do, in 300 random cases', async () => {
    const namespace = await newNamespace();
    const cases = fc.sample(schedulingCase, { seed: 7, numRuns: 300 }).map((sample, index) => {
      const name = `case-${index}`;
      const { tolerations, nodeSelector, terms } = sample;
      const required = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } };
      const spec = {
        tolerations,
        nodeSelector: { ...nodeSelector, case: name },
        affinity: terms && { nodeAffinity: required },
      };
      return { ...sample, name, spec };
    });
    await pMap(cases, ({ name, node, labels }) => addNode(name, node, labels), { concurrency: 16 });
    await waitForScheduler();

    // We judge the template, before admission. The scheduler judges the Pod, after it.
    const { nodes } = await readSchedulingFacts(client, { labels: 'case,zone,rank' });
    const ours = Object.fromEntries(
      cases.map(({ name, spec }) => {
        const template = { apiVersion: 'apps/v1', kind: 'Deployment', spec: { template: { spec } } };
        const placement = placementOf(JSON.parse(JSON.stringify(template)), TEMPLATE);
        return [
          name,
          judge(
            nodes.find((node) => node.name === name),
            placement,
          ),
        ];
      }),
    );
    const named = (keep) =>
      cases
        .map(({ name }) => name)
        .filter((name) => keep(ours[name]))
        .toSorted();
    for (const verdict of ['schedulable', 'discouraged', 'evicted', 'blocked']) {
      expect(named((each) => each.verdict === verdict).length, verdict).toBeGreaterThan(10);
    }

    await pMap(cases, ({ name, spec }) => apply('test', pod(namespace, name, spec)), { concurrency: 16 });
    const podsThat = async (keep) =>
      (await podsIn(namespace))
        .filter(keep)
        .map(({ metadata }) => metadata.name)
        .toSorted();
    await expect
      .poll(() => podsThat((each) => decisionOf(each) === undefined), { interval: 500 })
      .toEqual([]);
    expect(await podsThat(decisionOf)).toEqual(named(({ verdict }) => verdict !== 'blocked'));

    // With no kubelet to finish the deletion, an evicted Pod stays in sight.
    const evictedAtOnce = named(({ evictedAfter }) => evictedAfter === 0);
    expect(evictedAtOnce.length).toBeGreaterThan(2);
    await expect
      .poll(() => podsThat(({ metadata }) => metadata.deletionTimestamp), { interval: 500 })
      .toEqual(evictedAtOnce);
  });

  test('the review of a taint names as many evictions as then happen', async ({ skip }) => {
    const { minor } = (await client.request({ path: ['version'] })).body;
    skip(minor < 34, 'Eviction there needs an index from the node lifecycle controller, which is off here');
    const namespace = await newNamespace();
    const query = refOf(await addNode('drained', {}));
    const tolerating = (tolerationSeconds) => ({
      key: 'repair',
      operator: 'Exists',
      effect: 'NoExecute',
      tolerationSeconds,
    });
    const pods = {
      bare: [],
      patient: [tolerating(900), tolerating()],
      settled: [tolerating(), tolerating(0)],
    };
    for (const [name, tolerations] of Object.entries(pods)) {
      await apply('test', pod(namespace, name, { nodeName: 'drained', tolerations }));
    }
    const { uid, yaml: base } = await server.call('GET /object', { query });
    const draft = base.replace('spec: {}', 'spec: {taints: [{key: repair, effect: NoExecute}]}');
    const preview = await server.call('POST /object/edit', {
      query,
      body: { uid, base, draft, dryRun: true },
    });
    expect(preview.warnings).toEqual([
      'This evicts 1 Pod at once, and 1 Pod after 900 s, whatever their disruption budgets say.',
    ]);

    await server.call('POST /object/edit', { query, body: { uid, base, draft } });
    const staying = async () =>
      (await server.call('GET /scheduling/pods', { query: { node: 'drained' } })).pods;
    await expect.poll(async () => (await staying()).map(({ name }) => name)).toEqual(['patient', 'settled']);
  });
});

test("admission merges a RuntimeClass's tolerations as we do, in 100 random cases", async () => {
  const namespace = await newNamespace();
  const samples = fc.sample(fc.tuple(schedulingCase, schedulingCase), { seed: 7, numRuns: 100 });
  const cases = JSON.parse(JSON.stringify(samples)).map(([own, added]) => ({
    spec: { tolerations: own.tolerations, runtimeClassName: uniqueName('class') },
    // A RuntimeClass refuses a toleration twice over.
    added: added.tolerations.slice(0, 1),
  }));
  await pMap(
    cases,
    async ({ spec, added }) => {
      const metadata = { name: spec.runtimeClassName };
      const type = { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass' };
      const scheduling = { tolerations: added, nodeSelector: { case: 'any' } };
      await apply('test', { ...type, metadata, handler: 'runsc', scheduling });
      const { body } = await applyObject(client, pod(namespace, 'probe', spec), {
        manager: 'test',
        dryRun: true,
      });
      const template = { apiVersion: 'apps/v1', kind: 'Deployment', spec: { template: { spec } } };
      const { tolerations } = placementOf(template, TEMPLATE, {
        ...scheduling,
        tolerations: added.map(readToleration),
      });
      expect(tolerations).toMatchObject(body.spec.tolerations.map(readToleration));
    },
    { concurrency: 8 },
  );
});

test('a RuntimeClass that does not exist blocks every Node', async () => {
  const object = deployment(await newNamespace());
  object.spec.template.spec.runtimeClassName = 'gone';
  await addNode('idle', {});
  const { nodes } = await server.call('GET /object/scheduling', {
    query: refOf(await apply('test', object)),
  });
  expect(new Set(nodes.flatMap(({ verdict, reasons }) => [verdict, ...reasons]))).toEqual(
    new Set(['blocked', 'The RuntimeClass gone does not exist, so no Pod is admitted.']),
  );
});

test("the review of a Pod's time limit says what it does under its Node's taint", async () => {
  const namespace = await newNamespace();
  await addNode('mending', { taints: [{ key: 'repair', effect: 'NoExecute' }] });
  const limited = (tolerationSeconds) =>
    pod(namespace, 'tenant', {
      nodeName: 'mending',
      tolerations: [{ key: 'repair', operator: 'Exists', effect: 'NoExecute', tolerationSeconds }],
    });
  const warnings = (from, to, as = client) => evictionWarnings(as, limited(from), limited(to));
  expect(await warnings(undefined, 0)).toEqual([expect.stringMatching(/^This evicts the Pod at once/)]);
  expect(await warnings(40, 3600)).toEqual([expect.stringContaining('does not move the deadline')]);
  expect(await warnings(40, undefined)).toEqual([]);
  expect(await warnings(40, 40)).toEqual([]);
  const evicted = { ...limited(3600), metadata: { deletionTimestamp: '2025-01-01T00:00:00Z' } };
  expect(await evictionWarnings(client, limited(40), evicted)).toEqual([]);
  expect(await warnings(undefined, 0, (await userWith([])).client)).toEqual([
    expect.stringContaining('could not be read'),
  ]);
});

test('the route gives a verdict and its reasons for each Node', async () => {
  const namespace = await newNamespace();
  await addNode('fenced', {
    unschedulable: true,
    taints: [{ key: 'gpu', value: 'a', effect: 'NoSchedule' }],
  });
  await addNode('outage', { taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoExecute' }] });
  const query = refOf(await apply('test', deployment(namespace)));
  const { nodes } = await server.call('GET /object/scheduling', { query });
  expect(nodes.filter(({ name }) => ['fenced', 'outage'].includes(name))).toEqual([
    {
      name: 'fenced',
      schedulable: false,
      verdict: 'blocked',
      reasons: [expect.stringContaining('cordoned'), 'The taint gpu=a:NoSchedule is not tolerated.'],
    },
    {
      name: 'outage',
      schedulable: true,
      verdict: 'evicted',
      evictedAfter: 300,
      reasons: [expect.stringContaining('300 s')],
    },
  ]);

  const account = { apiVersion: 'v1', kind: 'ServiceAccount', namespace, name: 'default' };
  await expect(server.call('GET /object/scheduling', { query: account })).rejects.toMatchObject({
    status: 422,
    message: expect.stringContaining('has no Pod spec'),
  });
});

test('what may not be read is named', async () => {
  const nodeReader = await userWith([{ apiGroups: [''], resources: ['nodes'], verbs: ['list'] }]);
  const { runtimeClass } = await readSchedulingFacts(nodeReader.client, { runtimeClass: 'secretive' });
  expect(runtimeClass.problem).toBe('the RuntimeClass secretive, which you may not read');
  await expect(readSchedulingFacts((await userWith([])).client, {})).rejects.toMatchObject({
    code: 'forbidden',
  });
});

test('the forms accept what the API server accepts', async () => {
  const namespace = await newNamespace();
  const long = 'a'.repeat(63);
  const keys = [
    '',
    'a',
    'A.b_c',
    'example.org/a',
    'Example.org/a',
    '/a',
    'a/',
    'a/b/c',
    '-a',
    'é',
    long,
    `${long}a`,
  ];
  const forms = fc.record({
    key: fc.oneof(fc.constant('a'), fc.constantFrom(...keys)),
    operator: fc.constantFrom('', 'Equal', 'Exists'),
    value: fc.oneof(fc.constant(''), fc.constantFrom('a', 'a b', 'a/b', 'a.', long, `${long}a`)),
    effect: fc.constantFrom('', 'NoSchedule', 'NoExecute'),
    tolerationSeconds: fc.constantFrom('', '', '30', '-1'),
  });
  const accepted = (object) =>
    applyObject(client, object, { manager: 'test', dryRun: true }).then(
      () => true,
      (error) => (error.code === 'invalid' ? false : Promise.reject(error)),
    );
  const valid = (problems) => !Object.values(problems).some(Boolean);
  for (const form of fc.sample(forms, { seed: 7, numRuns: 150 })) {
    const tolerations = [entryOf(form)];
    expect(valid(tolerationProblems(form)), JSON.stringify(form)).toBe(
      await accepted(pod(namespace, 'a', { tolerations })),
    );
    const taint = entryOf({ ...form, operator: '', tolerationSeconds: '' });
    const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'unborn' }, spec: { taints: [taint] } };
    expect(valid(taintProblems(form, [])), JSON.stringify(taint)).toBe(await accepted(node));
  }
});
