import { describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { hasControllers } from '#test/binaries.ts';
import { apply, client, newNamespace, userWith } from '#test/cluster.ts';
import { configMap } from '#test/objects.ts';
import { readRollout } from './rollout.ts';

async function workload(kind) {
  const namespace = await newNamespace();
  const ref = { apiVersion: 'apps/v1', kind, namespace, name: 'web' };
  const matchExpressions = [
    { key: 'app', operator: 'In', values: ['web', 'api'] },
    { key: 'canary', operator: 'DoesNotExist' },
  ];
  const deploy = (image, spec = {}) =>
    apply('test', {
      apiVersion: 'apps/v1',
      kind,
      metadata: { namespace, name: 'web' },
      spec: {
        selector: { matchExpressions },
        template: {
          metadata: { labels: { app: 'web' } },
          spec: { containers: [{ name: 'web', image }], ...spec },
        },
      },
    });
  const reaches = (expected, as = client) => expect.poll(() => readRollout(as, ref)).toMatchObject(expected);
  return { namespace, deploy, reaches };
}

const onePod = (pod) => ({ failing: { total: 1, pods: [pod] } });

describe.skipIf(!hasControllers)('a rollout', () => {
  test.for(['Deployment', 'StatefulSet', 'DaemonSet'])('of a %s shows the log of a crash', async (kind) => {
    const { deploy, reaches } = await workload(kind);
    await deploy('web:1');
    await reaches({ readiness: { state: 'ready' }, failing: { total: 0 } });
    await deploy('web:crash');
    await reaches(
      onePod({
        reason: 'CrashLoopBackOff',
        message: 'It exited with code 1 (Error).',
        events: { items: expect.arrayContaining([expect.objectContaining({ reason: 'BackOff' })]) },
        log: { previous: true, text: expect.stringContaining('made to crash') },
      }),
    );
  });

  test('blames only the Pods of the newest template', async () => {
    const { deploy, reaches } = await workload('Deployment');
    await deploy('web:broken');
    await reaches(
      onePod({ reason: 'ImagePullBackOff', log: { problem: expect.stringContaining('not started') } }),
    );
    await deploy('web:2', { nodeSelector: { pool: 'none' } });
    await reaches(onePod({ reason: 'Unschedulable' }));
  });

  test('says what the user may not read', async () => {
    const { namespace, deploy, reaches } = await workload('Deployment');
    await deploy('web:crash');
    const reader = async (...resources) =>
      (await userWith([{ apiGroups: ['', 'apps'], resources, verbs: ['get', 'list'] }], namespace)).client;
    const refused = { problem: expect.stringContaining('You may not read') };
    await reaches({ failing: refused }, await reader('deployments'));
    await reaches(
      onePod({ events: refused, log: refused }),
      await reader('deployments', 'replicasets', 'pods'),
    );
  });
});

test('a kind with no readiness has nothing to say', async () => {
  const object = await apply('test', configMap(await newNamespace(), {}));
  expect((await readRollout(client, refOf(object))).readiness).toEqual({ state: 'ready' });
});
