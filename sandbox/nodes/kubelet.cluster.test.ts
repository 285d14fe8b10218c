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
