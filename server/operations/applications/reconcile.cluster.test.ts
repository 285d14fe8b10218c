import { expect, onTestFinished, test, vi } from 'vitest';
import { stringifyJson } from '#core/json/text.ts';
import { REQUESTED_AT } from '#sandbox/gitops/names.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { client, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { deployFromGit, deployFromRepository } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { readApplication } from './applications.ts';
import { previewReconcile, reconcileNow } from './reconcile.ts';

async function deployed() {
  const namespace = await newNamespace();
  const maps = ['a', 'b'].map((name) => configMap(namespace, { mode: 'git' }, { name }));
  const { ref } = await deployFromGit(client, namespace, maps);
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  const stored = async () =>
    JSON.parse(await run('get', 'kustomization/apps', '-ojson', '--show-managed-fields'));
  return {
    ref,
    stored,
    request: async () => (await stored()).metadata.annotations[REQUESTED_AT],
    fix: (name) => run('patch', `cm/${name}`, '-p', '{"data":{"mode":"hotfix"}}'),
    mode: (name) => run('get', `cm/${name}`, '-o', 'jsonpath={.data.mode}'),
    suspend: () => run('patch', 'kustomization/apps', '--type=merge', '-p', '{"spec":{"suspend":true}}'),
    answered: () => expect.poll(async () => (await readApplication(client, ref)).run.pending).toBe(false),
  };
}

test('reverts only the manual changes that were shown, and leaves no claim', async () => {
  const { ref, stored, request, fix, mode, answered } = await deployed();
  const before = await request();
  await fix('a');
  const shown = await previewReconcile(client, ref);
  expect(shown.changes).toMatchObject([
    { ref: { name: 'a' }, live: 'hotfix', forecast: { verdict: 'reverted' } },
  ]);
  await expect(reconcileNow(client, ref, {})).rejects.toThrow('1 change will be reverted');

  await fix('b');
  const refusal = await reconcileNow(client, ref, { reviewed: shown.risks }).catch((error) => error);
  expect(refusal.message).toContain('2 changes will be reverted');
  expect(await request()).toBe(before);

  await reconcileNow(client, ref, { reviewed: refusal.details.resumption.risks });
  await answered();
  expect([await mode('a'), await mode('b')]).toEqual(['git', 'git']);
  expect((await stored()).metadata.managedFields.map(({ manager }) => manager).join()).not.toContain(
    'kadastre',
  );
});

test('a change under its own pause is no risk, and holds', async () => {
  const { ref, request, fix, mode, answered } = await deployed();
  await pauseObject(client, { apiVersion: 'v1', kind: 'ConfigMap', namespace: ref.namespace, name: 'a' }, {});
  await fix('a');
  const before = await request();
  await reconcileNow(client, ref, {});
  await answered();
  expect(await request()).not.toBe(before);
  expect(await mode('a')).toBe('hotfix');
});

test('is refused while suspended, even if that happens just before the write', async () => {
  const { ref, request, suspend } = await deployed();
  const before = await request();
  const send = client.request.bind(client);
  const requests = vi.spyOn(client, 'request').mockImplementation(async (each) => {
    if (each.method === 'PATCH' && !each.query?.dryRun) await suspend();
    return send(each);
  });
  onTestFinished(() => requests.mockRestore());

  await expect(reconcileNow(client, ref, {})).rejects.toThrow('is paused, so it would not run');
  expect(await request()).toBe(before);
  await expect(previewReconcile(client, ref)).rejects.toMatchObject({ code: 'conflict' });
});

test('a request that a webhook drops is not reported as made', async () => {
  const { ref } = await deployed();
  await webhooks.mutating({ namespace: ref.namespace, resources: ['kustomizations'] }, ({ oldObject }) => ({
    patch: [{ op: 'replace', path: '/metadata/annotations', value: oldObject.metadata.annotations }],
  }));
  await expect(reconcileNow(client, ref, { confirm: true })).rejects.toThrow('did not store');
});

test('with its source, it runs only once that has fetched, and says why if that cannot', async () => {
  const namespace = await newNamespace();
  const files = (mode) => ({ 'apps/a.yaml': stringifyJson(configMap(namespace, { mode }, { name: 'a' })) });
  const { ref, repository, stop } = await deployFromRepository(client, namespace, files('old'));
  onTestFinished(stop);
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  const setSource = (spec) =>
    run('patch', 'gitrepository/git', '--type=merge', '-p', stringifyJson({ spec }));
  const request = () => run('get', 'kustomization/apps', '-o', 'jsonpath={.metadata.annotations}');

  const commit = repository.commit(files('new'));
  await reconcileNow(client, ref, { withSource: true });
  expect(await run('get', 'gitrepository/git', '-o', 'jsonpath={.status.artifact.revision}')).toContain(
    commit,
  );
  await expect
    .poll(() => readApplication(client, ref))
    .toMatchObject({ revision: `main@sha1:${commit}`, run: { pending: false } });

  const before = await request();
  await setSource({ suspend: true });
  await expect(reconcileNow(client, ref, { withSource: true })).rejects.toThrow(
    'GitRepository git is paused',
  );
  await setSource({ suspend: false, ref: { branch: 'gone' } });
  await expect(reconcileNow(client, ref, { withSource: true })).rejects.toThrow(/could not fetch.*gone/s);
  expect(await request()).toBe(before);
});
