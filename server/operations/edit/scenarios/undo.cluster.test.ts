import { beforeAll, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { apply, client, kubectl, newNamespace } from '#test/cluster.ts';
import { edit, heldBy, live, update } from '#test/editing.ts';
import { configMap, deployment } from '#test/objects.ts';

const pod = (object) => object.spec.template.spec;
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

function undo(object, { undo: { written, earlier } }, { retype = (text) => text, ...options } = {}) {
  const request = { uid: object.metadata.uid, base: written, draft: retype(earlier.yaml), restores: earlier };
  return editObject(client, refOf(object), { ...request, ...options });
}

const claims = ({ metadata }) =>
  metadata.managedFields
    .filter(({ subresource }) => subresource !== 'status')
    .map(({ manager, operation, fieldsV1 }) => ({ manager, operation, fieldsV1 }))
    .toSorted((a, b) => a.manager.localeCompare(b.manager));

test.each([
  ['an applier', (manifest) => apply('git', manifest)],
  ['an updater', (manifest) => kubectl(['create', '-f', '-'], JSON.stringify(manifest))],
])('an undo gives %s back its values, order and claims', async (_, create) => {
  const env = ['A', 'B', 'C'].map((name) => ({ name, value: name }));
  const api = { name: 'api', image: 'api:1', env, readinessProbe: { tcpSocket: { port: 80 } } };
  const manifest = deployment(namespace, [api, { name: 'tap', image: 'tap:1' }], { replicas: 3 });
  await create(manifest);
  const before = await live(manifest);

  const result = await edit(manifest, (draft) => {
    const [container] = pod(draft).containers;
    delete draft.spec.replicas;
    delete container.readinessProbe;
    Object.assign(container, { image: 'api:2', env: [env[2], { name: 'X' }, env[0]] });
    pod(draft).containers.pop();
  });
  await undo(before, result);

  const after = await live(manifest);
  expect(manifestOf(after)).toEqual(manifestOf(before));
  expect(claims(after)).toEqual(claims(before));
});

test('the review names who gets a field back, and their next change meets no conflict', async () => {
  const manifest = configMap(namespace, { a: '1' });
  const map = await apply('git', manifest);
  const result = await edit(map, (draft) => (draft.data.a = '2'));
  expect((await undo(map, result, { dryRun: true })).changes).toMatchObject([
    { returnsTo: [{ manager: 'git' }] },
  ]);
  await undo(map, result);
  expect((await apply('git', { ...manifest, data: { a: '3' } })).data).toEqual({ a: '3' });
});

test('undoing the second of two edits leaves the first ours', async () => {
  const map = await apply('git', configMap(namespace, { a: '1' }));
  await edit(map, (draft) => (draft.data.a = '2'));
  await undo(map, await edit(map, (draft) => (draft.data.a = '3')));
  expect([(await live(map)).data.a, await heldBy(map), await heldBy(map, 'git')]).toEqual([
    '2',
    ['data.a'],
    [],
  ]);
});

test('what is typed on top of an undo stays ours', async () => {
  const map = await apply('git', configMap(namespace, { a: 'one', b: 'two' }));
  const result = await edit(map, (draft) => (draft.data = { a: 'x', b: 'y' }));
  await undo(map, result, { retype: (text) => text.replace('b: two', 'b: three') });
  expect([await heldBy(map), await heldBy(map, 'git')]).toEqual([['data.b'], ['data.a']]);
});

test("an undo does not overwrite another's later change", async () => {
  const map = await apply('git', configMap(namespace, { a: '1' }));
  const result = await edit(map, (draft) => (draft.data.a = '2'));
  await update('person', map, [{ op: 'replace', path: '/data/a', value: '3' }]);
  await expect(undo(map, result)).rejects.toMatchObject({ code: 'stale' });
});
