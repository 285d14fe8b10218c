import { expect, test } from 'vitest';
import { refOf, uidOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { apply, client, installCrd, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { createObject } from './create.ts';
import { deleteObject, previewDeletion } from './delete.ts';

const namespace = await newNamespace();
const make = (name, metadata = {}, kind = 'ConfigMap') =>
  apply('test', { apiVersion: 'v1', kind, metadata: { name, namespace, ...metadata } });
const ownedBy = (...owners) => ({
  ownerReferences: owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
    apiVersion,
    kind,
    name,
    uid,
  })),
});
const remove = (object, as = client) => deleteObject(as, refOf(object), uidOf(object));
const going = async (ref) =>
  (await previewDeletion(client, ref)).casualties.flatMap(({ cause, examples }) =>
    examples.map(({ kind, name }) => `${cause} ${kind} ${name}`),
  );

test('names dependents at any depth, but not one that keeps another owner', async () => {
  const [parent, other] = await Promise.all([make('parent'), make('other')]);
  const child = await make('child', ownedBy(parent), 'Secret');
  await make('grandchild', ownedBy(child, parent));
  await make('shared', ownedBy(parent, other));
  expect(await going(refOf(parent))).toEqual(['owned Secret child', 'owned ConfigMap grandchild']);

  expect(await remove(parent)).toEqual({ gone: true });
  await expect(getObject(client, refOf(parent))).rejects.toMatchObject({ code: 'not-found' });
});

test("names a Namespace's contents, and refuses for one that is apply-only", async () => {
  const name = await newNamespace();
  await make('kept', { namespace: name, annotations: { 'kadastre/apply-only': 'true' } }, 'Secret');
  const { casualties, refusal, uid } = await previewDeletion(client, {
    apiVersion: 'v1',
    kind: 'Namespace',
    name,
  });
  expect(casualties).toContainEqual(
    expect.objectContaining({ kind: 'Secret', cause: 'contained', count: 1 }),
  );
  expect(refusal).toContain(`Secret ${name}/kept is marked apply-only`);
  await expect(deleteObject(client, { apiVersion: 'v1', kind: 'Namespace', name }, uid)).rejects.toThrow(
    refusal,
  );
});

test("names a CRD's objects", async () => {
  const group = `${namespace}.example.com`;
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `plots.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Plot', plural: 'plots' },
      versions: [
        { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } },
      ],
    },
  };
  await installCrd(crd);
  await createObject(client, {
    namespace,
    yaml: `{apiVersion: ${group}/v1, kind: Plot, metadata: {name: north}}`,
  });
  expect(await going(refOf(crd))).toEqual(['defined Plot north']);
});

test('says what it could not read', async () => {
  const object = await make('half-seen');
  const user = await userWith(
    [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list'] }],
    namespace,
  );
  const unread = (await previewDeletion(user.client, refOf(object))).unread.map(({ what }) => what);
  expect(unread).toContain('Pod');
  expect(unread).not.toContain('ConfigMap');
});

test('names finalizers, and says that the object is not yet gone', async () => {
  const object = await make('held', { finalizers: ['example.com/hold'] });
  expect((await previewDeletion(client, refOf(object))).finalizers).toEqual(['example.com/hold']);
  expect(await remove(object)).toEqual({ gone: false });
});

test('spares an object that replaced the previewed one, even at the last moment', async () => {
  const first = await make('replaced');
  let second;
  const overtaken = {
    ...client,
    request: async (request) => {
      if (request.method === 'DELETE') {
        await kubectl(['delete', 'cm', 'replaced', '-n', namespace]);
        second = await make('replaced');
      }
      return client.request(request);
    },
  };
  await expect(remove(first, overtaken)).rejects.toMatchObject({ code: 'stale' });
  await expect(remove(first)).rejects.toMatchObject({ code: 'stale' });
  expect(await getObject(client, refOf(first))).toEqual(second);
});

test('refuses an apply-only object', async () => {
  const object = await make('aws-auth', { annotations: { 'kadastre/apply-only': 'true' } });
  expect((await previewDeletion(client, refOf(object))).refusal).toContain('kadastre/apply-only');
  await expect(remove(object)).rejects.toMatchObject({ code: 'invalid' });
  expect(await getObject(client, refOf(object))).toEqual(object);
});
