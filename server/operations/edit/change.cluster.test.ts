import { afterAll, beforeAll, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { apply, client, installCrd, kubectl, newNamespace } from '#test/cluster.ts';
import { heldBy, live, summary, update } from '#test/editing.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment, secret, widget, widgetCrd } from '#test/objects.ts';
import { startTestServer } from '#test/server.ts';

const server = await startTestServer();
afterAll(() => server.close());
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

const post = (object, body) => server.call('POST /object/change', { query: refOf(object), body });
const merge = (object, partial, options = {}) => post(object, { change: { merge: partial }, ...options });
const inPod = (spec) => ({ spec: { template: { spec } } });
const podOf = async (object) => (await live(object)).spec.template.spec;
const ALL = { take: 'all' };
const CONTAINERS = [
  { name: 'api', image: 'api:1', args: ['a', 'b'], ports: [{ containerPort: 80 }] },
  { name: 'proxy', image: 'proxy:1', env: [{ name: 'A', value: '1' }] },
];

test('list items match by their keys, and only what was given is owned', async () => {
  const app = await apply('git', deployment(namespace, CONTAINERS));
  const containers = [
    { name: 'proxy', image: 'proxy:2', env: [{ name: 'B', value: '2' }] },
    { name: 'api', ports: [{ containerPort: 80, name: 'http' }] },
  ];
  const result = await merge(app, inPod({ containers }), ALL);
  expect(result.method).toBe('apply');
  expect((await podOf(app)).containers).toMatchObject([
    { name: 'api', image: 'api:1', args: ['a', 'b'], ports: [{ containerPort: 80, name: 'http' }] },
    { name: 'proxy', image: 'proxy:2', env: [{ name: 'A' }, { name: 'B' }] },
  ]);
  expect((await heldBy(app)).filter((path) => path.endsWith('image'))).toEqual([
    expect.stringContaining('proxy'),
  ]);
  expect(await merge(app, inPod({ containers }))).toMatchObject({ method: 'none', changes: [] });
});

test('null deletes a field, $patch an item, and a list without keys is replaced', async () => {
  const app = await apply('git', deployment(namespace, CONTAINERS));
  const containers = [
    { name: 'api', args: ['c'], ports: null, securityContext: { runAsUser: null } },
    { name: 'proxy', $patch: 'delete' },
    { name: 'absent', $patch: 'delete' },
  ];
  await merge(app, inPod({ containers, volumes: [{ name: 'tmp', emptyDir: {}, secret: null }] }), ALL);
  const pod = await podOf(app);
  expect(pod.containers).toMatchObject([{ name: 'api', args: ['c'] }]);
  expect(pod.containers[0]).not.toHaveProperty('ports');
  expect(pod.containers[0]).not.toHaveProperty('securityContext');
  expect(pod.volumes).toEqual([{ name: 'tmp', emptyDir: {} }]);
});

test('a custom resource merges by its schema, with exact integers', async () => {
  await installCrd(widgetCrd('change.test'));
  const parts = [
    { name: 'wheel', model: 'a' },
    { name: 'wheel', side: 'right', model: 'a' },
  ];
  const spec = { parts, tags: ['x'], steps: ['1', '2'], selector: { a: '1', b: '2' } };
  const object = await apply('git', widget('change.test/v1', namespace, spec));
  // The cluster publishes a new kind's schema a moment after it serves the kind.
  const partsShape = async () => (await shapeOf(client, object)).fields.spec.fields.parts;
  await expect.poll(partsShape).toMatchObject({ keyDefaults: { side: 'left' } });
  const size = 2n ** 62n + 1n;
  const partial = { parts: [{ name: 'wheel', model: 'b' }], tags: ['y', 'x'], steps: ['3'], size };
  await merge(object, { spec: { ...partial, selector: { a: null, c: '3' } } }, ALL);
  expect((await live(object)).spec).toEqual({
    colour: 'grey',
    parts: [{ name: 'wheel', side: 'left', model: 'b' }, parts[1]],
    tags: ['x', 'y'],
    steps: ['3'],
    selector: { b: '2', c: '3' },
    size,
  });
});

test('a conflict waits for its yes, and undo gives the value and the owner back', async () => {
  const map = await apply('git', configMap(namespace, { mode: 'git' }));
  const partial = { data: { mode: 'fix' } };
  const preview = await merge(map, partial, { dryRun: true });
  expect(summary(preview)).toEqual(['replace data.mode from git']);
  expect(preview.undo).toBeUndefined();
  await expect(merge(map, partial)).rejects.toMatchObject({
    status: 409,
    code: 'conflict',
    details: { changes: preview.changes },
  });
  expect((await live(map)).data).toEqual({ mode: 'git' });

  const { undo } = await merge(map, partial, { take: [preview.changes[0].id] });
  expect(await heldBy(map)).toEqual(['data.mode']);
  const body = {
    uid: map.metadata.uid,
    base: undo.written,
    draft: undo.earlier.yaml,
    restores: undo.earlier,
  };
  await server.call('POST /object/edit', { query: refOf(map), body });
  expect((await live(map)).data).toEqual({ mode: 'git' });
  expect(await heldBy(map, 'git')).toEqual(['data.mode']);
});

test('after the preview, a moved item is still found, and a new owner is asked about again', async () => {
  const app = await apply('git', deployment(namespace, CONTAINERS));
  const setImage = (image, options) => merge(app, inPod({ containers: [{ name: 'api', image }] }), options);
  const approve = async (image) => (await setImage(image, { dryRun: true })).changes.map(({ id }) => id);
  const path = '/spec/template/spec/containers';

  let take = await approve('api:2');
  await update('injector', app, [{ op: 'add', path: `${path}/0`, value: { name: 'first', image: 'x:1' } }]);
  await setImage('api:2', { take });
  expect((await podOf(app)).containers.map(({ image }) => image)).toEqual(['x:1', 'api:2', 'proxy:1']);

  take = await approve('api:3');
  await update('colleague', app, [{ op: 'replace', path: `${path}/1/image`, value: 'api:9' }]);
  await expect(setImage('api:3', { take })).rejects.toMatchObject({ code: 'conflict' });
  expect((await podOf(app)).containers[1].image).toBe('api:9');
});

test('with a uid, a successor of the same name is not written to', async () => {
  const manifest = configMap(namespace, { mode: 'git' });
  const { uid } = (await apply('git', manifest)).metadata;
  await kubectl(['delete', 'configmap', manifest.metadata.name, '-n', namespace]);
  await expect(merge(manifest, { data: { a: 'b' } })).rejects.toMatchObject({ code: 'not-found' });
  await apply('git', manifest);
  await expect(merge(manifest, { data: { a: 'b' } }, { uid })).rejects.toMatchObject({ code: 'stale' });
  expect((await live(manifest)).data).toEqual({ mode: 'git' });
});

test("a Secret's other values stay, and the reply shows none", async () => {
  const data = { kept: btoa('first'), set: btoa('second'), gone: btoa('third') };
  const object = await apply('git', secret(namespace, { data }));
  const partial = { stringData: { set: 'fourth' }, data: { gone: null, kept: '<hidden>' } };
  const result = await merge(object, partial, ALL);
  expect((await live(object)).data).toEqual({ kept: data.kept, set: btoa('fourth') });
  expect(result.changes).toContainEqual(expect.objectContaining({ before: '<hidden>', after: '<hidden>' }));
  for (const value of [...Object.values(data), btoa('fourth'), 'fourth'])
    expect(JSON.stringify(result)).not.toContain(value);
});

test('a bad request names its cause and writes nothing', async () => {
  const env = [1, 2].map((value) => ({ name: 'TWICE', value: String(value) }));
  const app = deployment(namespace, [{ name: 'api', image: 'api:1', env }]);
  await kubectl(['create', '-f', '-'], JSON.stringify(app));
  const before = (await live(app)).spec;
  const containers = (...items) => ({ change: { merge: inPod({ containers: items }) } });
  const nested = Array.from({ length: 2000 }).reduce((inner) => ({ a: inner }), 1);
  for (const [body, status, message] of [
    [{}, 400, 'body.change'],
    [{ change: {} }, 400, 'must be one of'],
    [{ change: { merge: [] } }, 400, 'merge: PARTIAL'],
    [{ change: { merge: null } }, 400, 'merge: PARTIAL'],
    [{ change: { merge: { spec: { replicas: 3 } }, dryRun: true } }, 400, 'dryRun'],
    [{ change: { merge: { spec: { replicas: 3 } } }, dryrun: true }, 400, 'dryrun'],
    [{ change: { merge: { metadata: { name: 'other' } } } }, 422, 'metadata.name must stay'],
    [{ change: { merge: { spec: { replicas: 'many' } } } }, 422, 'replicas'],
    [{ change: { merge: { spec: { replcas: 3 } } } }, 422, 'replcas'],
    [{ change: { merge: { spec: { $patch: 'replace' } } } }, 422, 'can only be "delete"'],
    [{ change: { merge: { spec: nested } } }, 422, 'nested'],
    [containers({ image: 'api:2' }), 422, 'an item without name'],
    [containers(null), 422, 'an item without name'],
    [containers({ name: 'api' }, { name: 'api' }), 422, 'the same item twice'],
    [containers({ name: 'api', env: [{ name: 'TWICE', value: '3' }] }), 422, 'two items with the same key'],
    [containers({ name: 'api', envFrom: [{ $patch: 'delete' }] }), 422, 'Give the whole list'],
  ]) {
    await expect
      .soft(post(app, { ...ALL, ...body }))
      .rejects.toMatchObject({ status, message: expect.stringContaining(message) });
  }
  expect((await live(app)).spec).toEqual(before);
  expect(await merge(app, { status: { replicas: 9 } })).toMatchObject({
    method: 'none',
    warnings: [expect.stringContaining('status is written by the cluster')],
  });
});

test('a pause comes first, and is taken back if the change is refused', async () => {
  const own = await newNamespace();
  const map = configMap(own, { mode: 'git' });
  const { reconcile } = await deployFromGit(client, own, [map]);
  const pauses = async () =>
    (await readReconcilers(client, refOf(map))).switches.filter((view) => view.pause);
  const partial = { data: { mode: 'fix' } };
  const pause = { switch: 'flux-object' };

  const preview = await merge(map, partial, { pause, dryRun: true });
  expect(preview.changes).toMatchObject([{ forecast: { verdict: 'reverted' } }]);
  await expect(merge(map, partial, { pause })).rejects.toThrow('The pause was taken back.');
  expect(await pauses()).toEqual([]);

  await merge(map, partial, { pause, ...ALL });
  await reconcile();
  expect((await live(map)).data).toEqual({ mode: 'fix' });
  expect(await pauses()).toMatchObject([{ id: 'flux-object' }]);
});
