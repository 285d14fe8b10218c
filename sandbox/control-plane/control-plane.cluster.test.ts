import { expect, test } from 'vitest';
import { client, kubectl, newNamespace, userWith } from '#test/cluster.ts';

test('kubectl works with the kubeconfig', async () => {
  expect(await kubectl(['get', 'namespace', 'default', '-o', 'name'])).toBe('namespace/default\n');
});

test('a lesser user may do only what the rules allow', async () => {
  const namespace = await newNamespace();
  const user = await userWith([{ apiGroups: [''], resources: ['configmaps'], verbs: ['list'] }], namespace);
  const list = (as, resource) => as.request({ path: ['api', 'v1', 'namespaces', namespace, resource] });

  await expect(list(user.client, 'configmaps')).resolves.toBeDefined();
  await expect(list(user.client, 'secrets')).rejects.toMatchObject({ code: 'forbidden' });
  await expect(list(client, 'secrets')).resolves.toBeDefined();
});
