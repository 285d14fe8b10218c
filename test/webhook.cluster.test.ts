import { expect, test } from 'vitest';
import { apply, newNamespace, webhooks } from './cluster.ts';

test('a webhook acts from its start to its removal', async () => {
  const namespace = await newNamespace();
  const create = (name) =>
    apply('test', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name } });
  const webhook = await webhooks.mutating({ namespace, resources: ['configmaps'] }, ({ name }) =>
    name === 'denied'
      ? { deny: { code: 409, message: 'change freeze' } }
      : { patch: [{ op: 'add', path: '/data', value: { seen: 'yes' } }] },
  );
  expect((await create('patched')).data).toEqual({ seen: 'yes' });
  await expect(create('denied')).rejects.toThrow('change freeze');
  await webhook.remove();
  expect((await create('denied')).data).toBeUndefined();
});
