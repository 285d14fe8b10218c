import { beforeAll, expect, test } from 'vitest';
import { apply, client, newNamespace } from '#test/cluster.ts';
import { applyObject, getObject, listObjects, objectPath } from './objects.ts';

const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };
let namespace;

beforeAll(async () => {
  namespace = await newNamespace();
});

test('an apply keeps the characters that YAML would refuse or fold', async () => {
  const data = { text: 'a\u007f \u0085 \u009f \u2028 \u2029 \ufeff \uffff 😀 z' };
  await apply('test', { ...CONFIG_MAP, metadata: { namespace, name: 'odd' }, data });
  expect((await getObject(client, { ...CONFIG_MAP, namespace, name: 'odd' })).data).toEqual(data);
});

test('an apply keeps a 64-bit integer, and brings back warnings', async () => {
  const spec = {
    terminationGracePeriodSeconds: 2n ** 53n + 1n,
    containers: [{ name: 'a', image: 'a' }],
    nodeSelector: { 'beta.kubernetes.io/os': 'linux' },
  };
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { namespace, name: 'long' }, spec };
  const { body, warnings } = await applyObject(client, pod, { manager: 'test', dryRun: true });
  expect(body.spec.terminationGracePeriodSeconds).toBe(2n ** 53n + 1n);
  expect(warnings).toEqual([expect.stringContaining('use "kubernetes.io/os" instead')]);
});

test('listed items say what they are, even as metadata only', async () => {
  await apply('test', {
    ...CONFIG_MAP,
    metadata: { namespace, name: 'listed', labels: { a: 'b' } },
    data: { a: 'b' },
  });
  expect(
    await listObjects(client, CONFIG_MAP, { namespace, labelSelector: 'a=b', metadataOnly: true }),
  ).toEqual([{ ...CONFIG_MAP, metadata: expect.objectContaining({ name: 'listed' }) }]);
});

test('the namespace defaults to that of the context, and is ignored where there is none', async () => {
  expect((await objectPath(client, { ...CONFIG_MAP, name: 'a' })).join('/')).toBe(
    'api/v1/namespaces/default/configmaps/a',
  );
  const node = { apiVersion: 'v1', kind: 'Node', namespace, name: 'a' };
  expect((await objectPath(client, node)).join('/')).toBe('api/v1/nodes/a');
});
