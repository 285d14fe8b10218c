import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { applySetId } from '#core/bundle/apply-set.ts';
import { binary } from '#test/binaries.ts';
import { outcomeOf, runBundle } from '#test/bundles.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { apply, client, kubeconfig, newNamespace } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { configMap, widget, widgetCrd } from '#test/objects.ts';
import { deleteBundle, listBundles, readMembers } from './named.ts';

const KEEP = { annotations: { 'helm.sh/resource-policy': 'keep' } };
const space = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
const exists = (object) =>
  live(object).then(
    ({ metadata }) => !metadata.deletionTimestamp,
    () => false,
  );

test('the id is the one that kubectl gives an ApplySet', async () => {
  const namespace = await newNamespace();
  const flags = [
    `--kubeconfig=${kubeconfig}`,
    `--cache-dir=${kubeconfig}.cache`,
    '-n',
    namespace,
    '--prune',
    '--applyset=configmaps/set',
  ];
  const running = promisify(execFile)(binary('kubectl'), ['apply', '-f', '-', ...flags], {
    env: { KUBECTL_APPLYSET: 'true' },
  });
  running.child.stdin.end(JSON.stringify(configMap(namespace)));
  await running;
  const parent = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'set' };
  const { labels } = (await live({ ...parent, metadata: parent })).metadata;
  expect(labels['applyset.kubernetes.io/id']).toBe(applySetId(parent));
});

test('prune deletes only what this bundle applied and no longer has, and nothing after a failure', async () => {
  const [namespace, other] = await Promise.all([newNamespace(), newNamespace()]);
  const [stays, goes, kept] = [
    configMap(namespace, {}, { name: 'stays' }),
    configMap(other, {}, { name: 'goes' }),
    configMap(namespace, {}, { name: 'kept', ...KEEP }),
  ];
  const run = (objects, options = {}) =>
    runBundle(client, objects, { name: 'shop', namespace, prune: true, ...options });
  await run([stays, goes, kept]);
  const { labels } = (await live(stays)).metadata;
  const copy = configMap(namespace, {}, { labels });
  await client.request({
    method: 'POST',
    path: ['api', 'v1', 'namespaces', namespace, 'configmaps'],
    body: copy,
  });

  await expect(run([])).rejects.toThrow(/no objects/);
  expect((await run([stays, configMap(namespace, { 'bad key': '' }, { name: 'bad' })])).results).toEqual({
    stays: 'unchanged',
    bad: 'failed',
  });
  const expected = { stays: 'unchanged', goes: 'pruned', kept: 'kept' };
  expect((await run([stays], { dryRun: true })).results).toEqual(expected);
  await run([stays], { prune: false });
  expect(await exists(goes)).toBe(true);
  expect((await run([stays])).results).toEqual(expected);
  expect(await Promise.all([stays, goes, kept, copy].map(exists))).toEqual([true, false, true, true]);

  expect(
    (await live(configMap(namespace, {}, { name: 'kadastre-bundle-shop' }))).metadata.annotations,
  ).toEqual({
    'applyset.kubernetes.io/tooling': 'kadastre/v1',
    'applyset.kubernetes.io/contains-group-kinds': 'ConfigMap',
    'applyset.kubernetes.io/additional-namespaces': '',
  });
  expect((await run([stays], { name: 'thief', prune: false })).of.stays.message).toMatch(/another bundle/);
});

test('an object that moves to another API group is not pruned under its old one', async () => {
  const namespace = await newNamespace();
  const about = { kind: 'ConfigMap', namespace, name: 'any' };
  const event = { kind: 'Event', metadata: { namespace, name: 'twin' } };
  const old = { ...event, apiVersion: 'v1', involvedObject: about };
  const moved = { ...event, apiVersion: 'events.k8s.io/v1', regarding: about };
  const run = (object) => runBundle(client, [object], { name: 'moving', namespace, prune: true });
  await run(old);
  expect((await run(moved)).results).toEqual({ twin: expect.stringMatching(/unchanged|configured/) });
  expect(await exists(old)).toBe(true);
});

test('pruning goes in reverse, by phase, dependency, wave and kind', async () => {
  const namespace = await newNamespace();
  const map = (name, annotations = {}) => configMap(namespace, {}, { name, annotations });
  const objects = [
    map('a-base'),
    map('b-dependant', { 'config.kubernetes.io/depends-on': `/namespaces/${namespace}/ConfigMap/a-base` }),
    {
      apiVersion: 'v1',
      kind: 'PodTemplate',
      metadata: { name: 'c-workload' },
      template: { spec: { containers: [{ name: 'a', image: 'a' }] } },
    },
    map('d-wave', { 'argocd.argoproj.io/sync-wave': '1' }),
    map('e-application', { 'kadastre/phase': 'post-cluster' }),
  ];
  const bundle = { name: 'shop', namespace };
  await runBundle(client, objects, bundle);
  const { results } = await outcomeOf(deleteBundle(client, bundle, {}));
  expect(Object.keys(results)).toEqual(['e-application', 'd-wave', 'c-workload', 'b-dependant', 'a-base']);
});

test('a bundle whose record cannot be written applies nothing, and says why', async () => {
  const objects = [configMap(await newNamespace())];
  expect((await runBundle(client, objects, { name: 'shop', namespace: 'nowhere' })).message).toBe(
    `The bundle's record, ConfigMap nowhere/kadastre-bundle-shop, cannot be written: namespaces "nowhere" not found. 1 skipped.`,
  );
});

test('deleting a bundle keeps a Namespace or CRD that holds what is apply-only or from outside', async () => {
  const [home, lodged, guarded] = ['home', 'lodged', 'guarded'].map(uniqueName);
  const crd = widgetCrd(`${home}.test`);
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'web', namespace: home },
    spec: { selector: { a: 'b' }, ports: [{ port: 80 }] },
  };
  const bundle = { name: 'shop', namespace: home };
  const objects = [
    ...[home, lodged, guarded].map(space),
    crd,
    service,
    configMap(guarded, {}, { name: 'kept', ...KEEP }),
  ];
  expect((await runBundle(client, objects, bundle)).ok).toBe(true);
  await apply('someone', widget(`${home}.test/v1`, lodged, {}));
  expect(await listBundles(client, home)).toMatchObject([bundle]);
  expect((await readMembers(client, bundle)).map(({ state }) => state)).toEqual(Array(6).fill('ready'));

  const { results, objects: order, of } = await outcomeOf(deleteBundle(client, bundle, {}));
  expect(results).toEqual({
    web: 'pruned',
    [home]: 'pruned',
    kept: 'kept',
    [guarded]: 'kept',
    [lodged]: 'kept',
    [crd.metadata.name]: 'kept',
  });
  expect(of[lodged].message).toMatch(/still holds Widget/);
  expect(
    order
      .slice(0, 2)
      .map(({ kind }) => kind)
      .toSorted(),
  ).toEqual(['ConfigMap', 'Service']);
  expect([await exists(space(home)), await listBundles(client, home)]).toEqual([false, []]);
});
