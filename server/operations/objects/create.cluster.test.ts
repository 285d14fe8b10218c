import { describe, expect, onTestFinished, test } from 'vitest';
import { STARTER_BODIES, starterText } from '#core/lifecycle/starter.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { access, apply, client, kubectl, newNamespace } from '#test/cluster.ts';
import { startFaultProxy, WRITE } from '#test/fault-proxy.ts';
import { createObject } from './create.ts';

const configMap = (name, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
const namespace = await newNamespace();
const create = (yaml, as = client) => createObject(as, { yaml, namespace });
const theirs = (name) =>
  apply('other', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data: { a: '1' } });

test('creates by apply under kadastre-edit, in the chosen namespace', async () => {
  const { ref } = await create(configMap('new', 'data:\n  a: b\n'));
  expect(await getObject(client, ref)).toMatchObject({
    metadata: { namespace, managedFields: [{ manager: 'kadastre-edit', operation: 'Apply' }] },
    data: { a: 'b' },
  });
});

test.each(Object.keys(STARTER_BODIES))('the cluster accepts the starter for %s', async (type) => {
  const [group, kind] = type.split('/');
  const { ref, warnings } = await create(starterText({ apiVersion: group ? `${group}/v1` : 'v1', kind }));
  expect({ kind: ref.kind, warnings }).toEqual({ kind, warnings: [] });
  await kubectl(['delete', kind, 'example', '-n', namespace, '--wait=false']);
});

test('refuses an existing name and leaves the object alone', async () => {
  const before = await theirs('taken');
  await expect(create(configMap('taken', 'data:\n  b: "2"\n'))).rejects.toMatchObject({
    code: 'exists',
    details: { problems: [{ line: 4 }] },
  });
  expect(await getObject(client, { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'taken' })).toEqual(
    before,
  );
});

test('refuses a name that is taken between its check and its write', async () => {
  let winner;
  const overtaken = {
    ...client,
    request: async (request) => {
      if (request.method === 'PATCH') winner = await theirs('raced');
      return client.request(request);
    },
  };
  await expect(create(configMap('raced', 'data:\n  b: "2"\n'), overtaken)).rejects.toMatchObject({
    code: 'exists',
  });
  expect(await getObject(client, { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'raced' })).toEqual(
    winner,
  );
});

test('drops what the server and kubectl wrote on a pasted object', async () => {
  await kubectl(['apply', '-n', namespace, '-f', '-'], configMap('original', 'data:\n  a: b\n'));
  const pasted = await kubectl([
    'get',
    'cm',
    'original',
    '-n',
    namespace,
    '-o',
    'yaml',
    '--show-managed-fields',
  ]);
  const { ref } = await create(`${pasted.replace('name: original', 'name: copy')}status:\n  phase: Old\n`);
  const { metadata } = await getObject(client, ref);
  expect(metadata.annotations).toBeUndefined();
  expect(metadata.managedFields.map(({ manager }) => manager)).toEqual(['kadastre-edit']);
});

test('makes a new name from generateName each time, of at most 63 characters', async () => {
  const named = (prefix) => create(`apiVersion: v1\nkind: ConfigMap\nmetadata:\n  generateName: ${prefix}\n`);
  const [first, second] = [await named('run-'), await named('run-')];
  expect(first.ref.name).not.toBe(second.ref.name);
  expect((await getObject(client, first.ref)).metadata).toMatchObject({
    name: expect.stringMatching(/^run-\w{5}$/),
    generateName: 'run-',
    managedFields: [{ manager: 'kadastre-edit', operation: 'Apply' }],
  });
  expect((await named('x'.repeat(70))).ref.name).toHaveLength(63);
});

test('finds the object whose reply was lost, and names the one that it cannot find', async () => {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  const yaml = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  generateName: lost-\n';
  proxy.inject(WRITE, 'drop-reply', 1);
  const { ref } = await create(yaml, proxy.client);
  expect((await getObject(client, ref)).metadata.generateName).toBe('lost-');
  expect(proxy.seen(WRITE)).toHaveLength(1);

  proxy.inject(WRITE, 'cut', 1);
  await expect(create(yaml, proxy.client)).rejects.toThrow(/may or may not.*Look for .*lost-\w{5}/);
});

test('gives a cluster-scoped object no namespace', async () => {
  const { ref } = await create(
    `apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: ${namespace}:a,b\n`,
  );
  expect(ref.namespace).toBeUndefined();
  expect((await getObject(client, ref)).metadata.name).toBe(`${namespace}:a,b`);
});

describe('puts an error on its line', () => {
  test.each([
    ['an unknown field', configMap('x', 'data: {}\ndatta: {}\n'), 6, /datta/],
    ['a wrong type', configMap('x', 'data:\n  port: 80\n'), 6, /port/],
    ['a bad name', configMap('Not_Valid'), 4, /RFC 1123/],
    ['a name that is a number', configMap('7'), 4, /quotes/],
    ['no name', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  labels: {}\n', 3, /metadata.name is required/],
    ['an unknown kind', configMap('x').replace('ConfigMap', 'Conf'), 2, /Conf/],
    ['a missing namespace', configMap('x', '  namespace: nowhere\n'), 5, /nowhere/],
    [
      'a hidden value',
      configMap('x', 'stringData:\n  a: <hidden>\n').replace('ConfigMap', 'Secret'),
      6,
      /hidden/,
    ],
    ['no text', '', 1, /apiVersion/],
  ])('%s', async (_, yaml, line, message) => {
    await expect(create(yaml)).rejects.toMatchObject({
      code: 'invalid',
      details: { problems: [{ line, message: expect.stringMatching(message) }] },
    });
  });
});
