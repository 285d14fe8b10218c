import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, kubeconfig, newNamespace, userWith } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { startTestServer } from '#test/server.ts';
import { reviewAccess } from './access.ts';

test('access follows the verb, the name and the namespace', async () => {
  const namespace = await newNamespace();
  const rule = { apiGroups: [''], resources: ['configmaps', 'namespaces'], verbs: ['patch'] };
  const user = await userWith([{ ...rule, resourceNames: ['mine', namespace] }], namespace);
  const mine = { apiVersion: 'v1', kind: 'ConfigMap', name: 'mine', verb: 'patch' };
  const ask = (change) => reviewAccess(user.client, { ...mine, ...change });

  expect(await ask({})).toEqual({ allowed: true });
  expect(await ask({ kind: 'Namespace', name: namespace })).toEqual({ allowed: true });
  expect(await ask({ name: 'theirs' })).toEqual({
    allowed: false,
    reason: `You may not patch configmaps/theirs in ${namespace}.`,
  });
  expect(await ask({ verb: 'delete' })).toMatchObject({ allowed: false });
  expect(await ask({ namespace: 'default' })).toMatchObject({ allowed: false });
  expect(await ask({ kind: 'ComponentStatus' })).toMatchObject({ reason: expect.stringContaining('nobody') });
});

test('a context that the config file makes read-only refuses writes from the server and the CLI', async ({
  onTestFinished,
}) => {
  const namespace = await newNamespace();
  const settings = { contexts: { [client.context]: { readOnly: true } } };
  const object = await apply('test', configMap(namespace, {}));
  const server = await startTestServer({ settings });
  onTestFinished(() => server.close());
  await expect(
    server.call('POST /object/delete', { query: refOf(object), body: { uid: object.metadata.uid } }),
  ).rejects.toMatchObject({ code: 'read-only' });

  const file = join(dirname(kubeconfig), `${namespace}.yaml`);
  await writeFile(file, JSON.stringify(settings));
  await deployFromGit(client, namespace, [configMap(namespace, {}, { name: 'flags' })]);
  expect(await runCli(['pause', 'cm/flags', '-n', namespace, '--config', file])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`The config file makes "${client.context}" read-only`),
  });
});
