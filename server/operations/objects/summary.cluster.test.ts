import { describe, expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { hasControllers } from '#test/binaries.ts';
import { access, apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { deployment } from '#test/objects.ts';
import { readSummary, readUsage } from './summary.ts';

const summaryOf = (object, as = client) => readSummary(as, refOf(object));
const api = (image, memory = '256Mi') => ({ name: 'api', image, resources: { limits: { memory } } });

async function running(replicas = 2) {
  const app = deployment(await newNamespace(), [api('api:1')], { paused: false, replicas });
  await apply('test', app);
  await expect.poll(() => summaryOf(app)).toMatchObject({ health: { state: 'healthy' } });
  return app;
}

function change(app, container) {
  app.spec.template.spec.containers = [container];
  return apply('test', app);
}

describe.skipIf(!hasControllers)('a summary', () => {
  test('blames the new Pod of a Deployment that counts as ready, and leads to the cure', async () => {
    const app = await running();
    await change(app, api('api:oom'));
    const editLimit = expect.objectContaining({
      object: refOf(app),
      pointer: '/spec/template/spec/containers/0/resources/limits/memory',
    });
    await expect
      .poll(() => summaryOf(app))
      .toMatchObject({
        health: { state: 'failing', reason: 'OOMKilled', steps: expect.arrayContaining([editLimit]) },
        affected: { affected: 1, total: 3 },
        pods: {
          items: [
            { ready: '0/1', restarts: 1, outdated: false },
            { ready: '1/1', outdated: true },
            { ready: '1/1', outdated: true },
          ],
        },
        events: {
          items: expect.arrayContaining([
            expect.objectContaining({ reason: 'BackOff', object: expect.objectContaining({ kind: 'Pod' }) }),
            expect.objectContaining({ reason: 'ScalingReplicaSet', object: refOf(app) }),
          ]),
        },
      });
    // A Pod's limit cannot be edited, so its own summary leads to the template too.
    const [worst] = (await summaryOf(app)).pods.items;
    expect((await readSummary(client, worst.ref)).health.steps).toContainEqual(editLimit);

    await change(app, api('api:oom', '512Mi'));
    await expect
      .poll(() => summaryOf(app))
      .toMatchObject({ health: { state: 'healthy' }, pods: { total: 2 } });
  });

  test("finds a CronJob's Pods, and a cause that only an event tells", async () => {
    const { metadata } = deployment(await newNamespace());
    const spec = {
      restartPolicy: 'Never',
      containers: [{ ...api('api:1'), volumeMounts: [{ name: 'rules', mountPath: '/rules' }] }],
      volumes: [{ name: 'rules', configMap: { name: 'rules' } }],
    };
    const cronJob = await apply('test', {
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata,
      spec: { schedule: '@yearly', jobTemplate: { spec: { template: { spec } } } },
    });
    expect((await summaryOf(cronJob)).pods).toEqual({ total: 0, items: [] });
    await kubectl(['create', 'job', 'now', '-n', metadata.namespace, `--from=cronjob/${metadata.name}`]);
    const health = { state: 'failing', label: 'Missing ConfigMap' };
    await expect.poll(() => summaryOf(cronJob)).toMatchObject({ health, pods: { items: [{ health }] } });
  });

  test('leaves out a Pod that only matches its selector, and names what may not be read', async () => {
    const app = await running(1);
    const { namespace } = app.metadata;
    await apply('test', {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { namespace, name: 'stranger', labels: app.spec.selector.matchLabels },
      spec: { containers: [api('api:crash')] },
    });
    expect(await summaryOf(app)).toMatchObject({ health: { state: 'healthy' }, pods: { total: 1 } });

    const user = await userWith(
      [{ apiGroups: ['apps'], resources: ['*'], verbs: ['get', 'list'] }],
      namespace,
    );
    expect(await summaryOf(app, user.client)).toMatchObject({
      containers: [{ image: 'api:1' }],
      pods: { problem: expect.stringContaining('You may not read its Pods') },
      events: { problem: expect.stringContaining('You may not read its events') },
    });
  });

  test('has usage from a stand-in for metrics-server, and tells an absent one from one that is down', async () => {
    const app = await running();
    const none = { pods: [], containers: [] };
    expect(await readUsage(client, refOf(app))).toEqual({ served: false, ...none });

    const proxy = await startFaultProxy(access);
    onTestFinished(() => proxy.close());
    const [first, second] = (await summaryOf(app)).pods.items.map(({ ref }) => ref.name);
    const using = (name, cpu, memory) => ({
      metadata: { name },
      containers: [{ name: 'api', usage: { cpu, memory } }],
    });
    const items = [
      using(first, '250000000n', '1024Ki'),
      using(second, '0', '3Mi'),
      using('stranger', '9', '9Gi'),
    ];
    const metrics = { path: /metrics\.k8s\.io\/v1beta1\/namespaces\/[^/]+\/pods\?labelSelector=app/ };
    proxy.inject(metrics, { status: 200, body: { kind: 'PodMetricsList', items } }, 1);
    expect(await readUsage(proxy.client, refOf(app))).toMatchObject({
      pods: [{ name: first, memory: 2 ** 20 }, { name: second }],
      containers: [{ name: 'api', cpu: expect.closeTo(0.25), memory: 3 * 2 ** 20 }],
    });

    proxy.inject(metrics, { status: 503 });
    expect(await readUsage(proxy.client, refOf(app))).toEqual({
      served: true,
      ...none,
      problem: expect.stringContaining('Could not read its usage'),
    });
  });
});
