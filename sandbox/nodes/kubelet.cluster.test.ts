import { describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { hasControllers } from '#test/binaries.ts';
import { apply, client, kubectl, newNamespace } from '#test/cluster.ts';

const pod = (namespace, image, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { namespace, name: 'web' },
  spec: { containers: [{ name: 'web', image }], ...spec },
});

const podWith = (namespace, container, spec = {}) =>
  pod(namespace, container.image, { containers: [{ name: 'web', ...container }], ...spec });

const warnings = async (namespace) =>
  (await listObjects(client, { apiVersion: 'v1', kind: 'Event' }, { namespace }))
    .filter(({ type }) => type === 'Warning')
    .map(({ message }) => message);
const status = async (object) => (await getObject(client, refOf(object))).status;
const condition = async (object, type) =>
  (await status(object)).conditions?.find((found) => found.type === type);

describe.skipIf(!hasControllers)('simulated Nodes', () => {
  test('run a Pod, and finish its deletion', async () => {
    const namespace = await newNamespace();
    const web = await apply('test', pod(namespace, 'web:1', { terminationGracePeriodSeconds: 3600 }));
    await expect.poll(() => condition(web, 'Ready')).toMatchObject({ status: 'True' });
    expect(await status(web)).toMatchObject({ phase: 'Running' });

    await kubectl(['delete', '-n', namespace, 'pod', 'web', '--wait=false']);
    await expect.poll(() => listObjects(client, web, { namespace })).toEqual([]);
  });

  test('cannot pull a broken image, and recover when it is fixed', async () => {
    const namespace = await newNamespace();
    const web = await apply('test', pod(namespace, 'web:broken'));
    await expect
      .poll(() => listObjects(client, { apiVersion: 'v1', kind: 'Event' }, { namespace }))
      .toContainEqual(expect.objectContaining({ type: 'Warning', reason: 'Failed' }));
    expect(await status(web)).toMatchObject({
      phase: 'Pending',
      containerStatuses: [{ ready: false, state: { waiting: { reason: 'ImagePullBackOff' } } }],
    });

    await apply('test', pod(namespace, 'web:1'));
    await expect.poll(() => condition(web, 'Ready')).toMatchObject({ status: 'True' });
  });

  test('kill a hungry image while its memory limit is under 512Mi', async () => {
    const limitedTo = async (memory) =>
      apply('test', podWith(await newNamespace(), { image: 'web:oom', resources: { limits: { memory } } }));
    const [tight, roomy] = await Promise.all([limitedTo('511Mi'), limitedTo('0.5Gi')]);
    await expect
      .poll(() => status(tight))
      .toMatchObject({
        phase: 'Running',
        containerStatuses: [
          {
            state: { waiting: { reason: 'CrashLoopBackOff' } },
            lastState: { terminated: { reason: 'OOMKilled', exitCode: 137 } },
          },
        ],
      });
    await expect.poll(() => condition(roomy, 'Ready')).toMatchObject({ status: 'True' });
  });

  test.for([
    ['readinessProbe', /^Readiness probe failed/, { running: {} }],
    ['livenessProbe', /^Liveness probe failed/, { waiting: { reason: 'CrashLoopBackOff' } }],
  ])('fail the %s of an unhealthy image', async ([probe, message, state]) => {
    const namespace = await newNamespace();
    const container = { image: 'web:unhealthy', [probe]: { httpGet: { port: 80 } } };
    const web = await apply('test', podWith(namespace, container));
    await expect.poll(() => warnings(namespace)).toContainEqual(expect.stringMatching(message));
    expect(await status(web)).toMatchObject({
      phase: 'Running',
      containerStatuses: [{ ready: false, state }],
    });
  });

  test('wait for a volume and then for a variable, but for nothing optional', async () => {
    const namespace = await newNamespace();
    const container = {
      image: 'web:1',
      volumeMounts: [{ name: 'tls', mountPath: '/tls' }],
      envFrom: [{ configMapRef: { name: 'extras', optional: true } }],
      env: [{ name: 'MODE', valueFrom: { configMapKeyRef: { name: 'settings', key: 'mode' } } }],
    };
    const volumes = [{ name: 'tls', secret: { secretName: 'tls' } }];
    const web = await apply('test', podWith(namespace, container, { volumes }));
    const waiting = async () => (await status(web)).containerStatuses[0].state.waiting;
    const add = (kind, name, data) =>
      apply('test', { apiVersion: 'v1', kind, metadata: { namespace, name }, data });

    await expect
      .poll(() => warnings(namespace))
      .toEqual(['MountVolume.SetUp failed for volume "tls" : secret "tls" not found']);
    expect(await waiting()).toEqual({ reason: 'ContainerCreating' });
    await add('Secret', 'tls', {});
    await expect
      .poll(waiting)
      .toEqual({ reason: 'CreateContainerConfigError', message: 'configmap "settings" not found' });
    await add('ConfigMap', 'settings', {});
    await expect
      .poll(waiting)
      .toMatchObject({ message: `couldn't find key mode in ConfigMap ${namespace}/settings` });
    await add('ConfigMap', 'settings', { mode: '' });
    await expect.poll(() => condition(web, 'Ready')).toMatchObject({ status: 'True' });
  });

  test('complete a Job', async () => {
    const namespace = await newNamespace();
    const { spec, metadata } = pod(namespace, 'task:1', { restartPolicy: 'Never' });
    const job = await apply('test', {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata,
      spec: { template: { spec } },
    });
    await expect.poll(() => condition(job, 'Complete')).toMatchObject({ status: 'True' });
  });

  test('keep the payments pool for Pods that tolerate its taint', async () => {
    const namespace = await newNamespace();
    const nodeSelector = { pool: 'payments' };
    const web = await apply('test', pod(namespace, 'web:1', { nodeSelector }));
    await expect
      .poll(() => condition(web, 'PodScheduled'))
      .toMatchObject({ message: expect.stringContaining('taint') });

    const tolerations = [{ key: 'pool', operator: 'Exists' }];
    const tolerant = await apply('test', pod(await newNamespace(), 'web:1', { nodeSelector, tolerations }));
    await expect.poll(() => status(tolerant)).toMatchObject({ phase: 'Running' });
  });
});
