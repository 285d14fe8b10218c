import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import { refOf } from '#core/object/identity.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { followProblems } from '#server/operations/health/follow-problems.ts';
import { readProblems } from '#server/operations/health/problems.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { apply, client, kubectl, newNamespace } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
import { followAlerts } from './follow-alerts.ts';
import { readLastChange } from './last-change.ts';
import { readTimeline } from './read.ts';
import { recorderOf } from './recorder.ts';

beforeAll(() => recorderOf(client).start());

function follow(topic, query) {
  const updates = [];
  const subscription = topic(client, query, (update) => {
    updates.push(update);
    setImmediate(() => subscription.acknowledge());
  });
  onTestFinished(() => subscription.close());
  return updates;
}

const patch = (manager, { kind, namespace, name }, body) =>
  kubectl(['-n', namespace, 'patch', kind, name, `--field-manager=${manager}`, '-p', JSON.stringify(body)]);

async function workload(container = {}) {
  const namespace = await newNamespace();
  const made = deployment(namespace, [{ name: 'web', image: 'shop/web:1', ...container }], { replicas: 1 });
  return refOf(await apply('test', made));
}

const revertsIn = (update, { namespace }) =>
  update?.reverted.filter(({ object }) => object.namespace === namespace);

test('two writers that flip a field are a problem, and one that changes its mind is none', async () => {
  const ref = await workload();
  const { namespace } = ref;
  await recorderOf(client).follow(ref);
  const updates = follow(followProblems, { namespace });
  for (const minReadySeconds of [1, 2, 1, 2, 1]) await patch('fickle', ref, { spec: { minReadySeconds } });
  for (let round = 0; round < 2; round++) {
    await patch('ci-pipeline', ref, { spec: { replicas: 2 } });
    await patch('night-scaler', ref, { spec: { replicas: 4 } });
  }

  const fought = { object: ref, message: 'replicas flipped 4 times: ci-pipeline 2, night-scaler 4.' };
  const fights = ({ problems }) => problems.filter(({ reason }) => reason === 'FieldFight');
  await expect.poll(() => fights(updates.at(-1))).toMatchObject([fought]);
  expect(fights(await readProblems(client, { namespace }))).toMatchObject([fought]);
  expect(fights(await readProblems(client, { namespace: await newNamespace() }))).toEqual([]);
});

test('a pause of the Kustomization ends a fight at once, unless the field flips on', async () => {
  const namespace = await newNamespace();
  const manifest = deployment(namespace, [{ name: 'web', image: 'shop/web:1' }], { replicas: 1 });
  const ref = refOf(manifest);
  const flux = await deployFromGit(client, namespace, [manifest]);
  const flips = async () => (await readTimeline(client, ref)).fights.map((fight) => fight.flips);
  await recorderOf(client).follow(ref);
  for (let round = 0; round < 2; round++) {
    await patch('night-scaler', ref, { spec: { replicas: 4 } });
    await flux.reconcile();
  }
  await expect.poll(flips).toEqual([4]);

  await pauseObject(client, flux.ref, {});
  expect(await flips()).toEqual([]);
  expect((await readProblems(client, { namespace })).problems).not.toContainEqual(
    expect.objectContaining({ reason: 'FieldFight' }),
  );

  await expect
    .poll(async () => {
      await patch('night-scaler', ref, { spec: { replicas: 4 } });
      await patch('kustomize-controller', ref, { spec: { replicas: 1 } });
      return flips();
    })
    .toHaveLength(1);
});

test("a revert is told until the fix is back, and the user's own way back never is", async () => {
  const ref = await workload();
  const updates = follow(followAlerts, {});
  const scale = (to) => changeObject(client, ref, { change: { scale: to }, take: 'all' });
  await scale(3);
  await scale(1);
  await scale(5);
  await patch('robot', ref, { spec: { replicas: 1 } });

  const revert = { manager: 'robot', changes: [{ pointer: '/spec/replicas', before: 5, after: 1 }] };
  await expect.poll(() => revertsIn(updates.at(-1), ref)).toMatchObject([revert]);
  const later = follow(followAlerts, {});
  await expect.poll(() => revertsIn(later[0], ref)).toMatchObject([revert]);

  await scale(5);
  await expect.poll(() => revertsIn(updates.at(-1), ref)).toEqual([]);
  const blamed = updates.flatMap((update) => revertsIn(update, ref)).map(({ manager }) => manager);
  expect(new Set(blamed)).toEqual(new Set(['robot']));
});

test('a revert is still told after the record could not be read', async () => {
  const ref = await workload();
  await changeObject(client, ref, { change: { scale: 5 }, take: 'all' });
  await patch('robot', ref, { spec: { replicas: 1 } });
  await expect
    .poll(() => client.record.read({ object: ref }, { limit: 1 }))
    .toMatchObject({ entries: [{ manager: 'robot' }] });

  const read = vi.spyOn(client.record, 'read').mockRejectedValue(new Failure('unavailable', 'No answer.'));
  const updates = follow(followAlerts, {});
  await expect.poll(() => read).toHaveBeenCalledWith({ object: ref }, expect.anything());
  read.mockRestore();
  await expect.poll(() => revertsIn(updates.at(-1), ref)).toHaveLength(1);
});

test("an overwritten Secret's key is told without a value", async () => {
  const metadata = { namespace: await newNamespace(), name: 'login' };
  const ref = refOf(
    await apply('test', { apiVersion: 'v1', kind: 'Secret', metadata, data: { password: btoa('hunter-1') } }),
  );
  const updates = follow(followAlerts, {});
  await changeObject(client, ref, {
    change: { merge: { data: { password: btoa('hunter-2') } } },
    take: 'all',
  });
  await patch('robot', ref, { stringData: { password: 'hunter-1' } });

  const revert = { manager: 'robot', changes: [{ pointer: '/data/password', withheld: 'secret' }] };
  await expect.poll(() => revertsIn(updates.at(-1), ref)).toMatchObject([revert]);
  expect(stringifyJson(updates)).not.toMatch(new RegExp(`hunter|${btoa('hunter')}`));
});

test('the change before a problem may be to a ConfigMap, recorded or not', async () => {
  const ref = await workload({ envFrom: [{ configMapRef: { name: 'settings' } }] });
  const metadata = { namespace: ref.namespace, name: 'settings' };
  // What the cluster remembers is in whole seconds.
  const created = Date.now();
  await expect.poll(() => Date.now() - created).toBeGreaterThan(1000);
  const config = refOf(
    await apply('ops', { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { db: 'a' } }),
  );
  expect((await readLastChange(client, ref)).entry).toMatchObject({
    object: config,
    manager: 'ops',
    changes: [],
  });

  await recorderOf(client).follow(config);
  await patch('robot', config, { data: { db: 'b' } });
  const recorded = { object: config, manager: 'robot', changes: [{ before: 'a', after: 'b' }] };
  await expect.poll(() => readLastChange(client, ref)).toMatchObject({ entry: recorded });
  expect(await readLastChange(client, { ...ref, before: '2020-01-01T00:00:00Z' })).toEqual({});
});
