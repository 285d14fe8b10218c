import { expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { reconcileNow } from '#server/operations/applications/reconcile.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { recorderOf } from '#server/operations/timeline/recorder.ts';
import { hasControllers, hasProgram } from '#test/binaries.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { edit, update } from '#test/editing.ts';
import { deployFromGit, deployFromRepository } from '#test/gitops.ts';
import { configMap, deployment, secret } from '#test/objects.ts';
import { readHandover } from './handover.ts';

const sectionOf = (markdown, title) => markdown.split('\n## ').find((text) => text.startsWith(title)) ?? '';
const set = (key, value) => [{ op: 'add', path: `/data/${key}`, value }];

test('the command tells of a pause, its fix and a write with kubectl, none of which was recorded', async () => {
  const namespace = await newNamespace();
  const rates = configMap(namespace, { limit: '10' }, { name: 'rates' });
  const loose = configMap(namespace, { mode: 'fast', other: 'kept' }, { name: 'loose' });
  const keys = secret(namespace, { stringData: { a: 'b' } });
  await deployFromGit(client, namespace, [rates]);
  await apply('installer', loose);
  await apply('installer', keys);
  const url = 'https://git.example/shop/pull/7';
  const proposal = { branch: 'fix', url, fields: [{ ref: refOf(rates), path: ['f:data', 'f:limit'] }] };
  await pauseObject(client, refOf(rates), { reason: 'Too low\n# @all', for: '2h' });
  await edit(rates, (draft) => (draft.data.limit = '50'));
  await pauseObject(client, refOf(rates), { proposal });
  await kubectl(['-n', namespace, 'patch', 'configmap/loose', '-p', '{"data":{"mode":"safe"}}']);
  await update('kubectl-edit', keys, set('token', btoa('hunter2')));

  const { status, stdout } = await runCli(['handover', '-n', namespace, '--secrets']);
  expect(status).toBe(0);
  expect(sectionOf(stdout, 'Still paused')).toMatch(
    /\*\*Until .*ConfigMap `rates`, paused by .*\n {2}- “Too low `#` `@all”`/,
  );
  expect(sectionOf(stdout, 'Not yet in Git')).toMatch(
    /Holds until you resume.*`rates`.*\n.*`data.limit`: .*`50`/,
  );
  expect(sectionOf(stdout, 'Not yet in Git')).toContain(`Proposed in \`fix\` <${url}>`);
  const byHand = sectionOf(stdout, 'Changed by hand');
  expect(byHand).toContain(
    'Someone wrote to ConfigMap `loose` with kubectl patch\n  - holds `data.mode`: `safe`\n',
  );
  expect(byHand).toContain('holds `data.token`: set (a Secret’s value)');
  expect(byHand).toMatch(
    /`rates`, in Kadastre: sandbox-admin changed data.limit.*\n.*holds `data.limit`: `50`/,
  );
  expect(stdout).not.toMatch(new RegExp(`kept|hunter2|${btoa('hunter2')}`));
  expect(sectionOf(stdout, 'What this report may miss')).toContain('not recorded at any time');
});

test('a recording gives both values, deletions and fights, and each write once', async () => {
  const namespace = await newNamespace();
  const [flags, old] = ['flags', 'old'].map((name) =>
    configMap(namespace, { mode: 'a', size: '1' }, { name }),
  );
  await apply('installer', flags);
  await apply('installer', old);
  await recorderOf(client).followNamespace(namespace, true);
  onTestFinished(() => recorderOf(client).followNamespace(namespace, false));
  await update('kubectl-edit', flags, set('mode', 'b'));
  for (let round = 0; round < 3; round++) {
    await update('ci', flags, set('size', '2'));
    await update('night', flags, set('size', '4'));
  }
  await kubectl(['-n', namespace, 'delete', 'configmap/old']);

  const report = async () => (await readHandover(client, { namespace })).markdown;
  await expect.poll(report).toContain('deleted ConfigMap `old`');
  const markdown = await report();
  expect(sectionOf(markdown, 'Changed by hand')).toMatch(
    /^Changed by hand\n\n.* Someone changed ConfigMap `flags` with kubectl edit\n {2}- `data.mode`: `a` → `b`\n$/,
  );
  expect(sectionOf(markdown, 'Needs attention')).toMatch(/Fight.*`flags`.*\n.*`data.size` flipped/);
  expect(markdown.match(/flipped/g)).toHaveLength(1);
  expect(markdown).toContain('The namespace was not recorded');
});

test('a fix leaves the report once Git has it', async () => {
  const namespace = await newNamespace();
  const rates = configMap(namespace, { limit: '10' });
  const git = await deployFromGit(client, namespace, [rates]);
  await update('kubectl-edit', rates, set('limit', '50'));
  expect((await readHandover(client, { namespace })).fixes).toMatchObject([{ ref: refOf(rates) }]);
  await git.commit([{ ...rates, data: { limit: '50' } }]);
  expect((await readHandover(client, { namespace })).fixes).toEqual([]);
});

test.skipIf(!hasControllers || !hasProgram('kustomize'))(
  'a release is put down to its commit and to Flux, and a request for a run is no change',
  async () => {
    const namespace = await newNamespace();
    const app = deployment(namespace, [{ name: 'web', image: 'shop/web:1' }], { paused: false, replicas: 0 });
    const files = (tag) => ({ 'apps/app.yaml': writeYaml(app).replace('web:1', `web:${tag}`) });
    const ref = refOf(app);
    const rolledOut = () => kubectl(['-n', namespace, 'rollout', 'status', `deploy/${ref.name}`]);
    const flux = await deployFromRepository(client, namespace, files(1));
    onTestFinished(flux.stop);
    await rolledOut();
    await flux.commit(files(2), 'Bad release');
    await rolledOut();
    const user = { ...client, repositories: flux.repository.repositories };
    await pauseObject(user, ref, {});
    await edit(app, (draft) => (draft.spec.template.spec.containers[0].image = 'shop/web:3'), {
      take: 'all',
    });
    await rolledOut();
    await recorderOf(user).follow(flux.ref);
    onTestFinished(() => recorderOf(user).stop());
    await reconcileNow(user, flux.ref, {});
    await kubectl([
      '-n',
      namespace,
      'annotate',
      'ks/apps',
      '--overwrite',
      'reconcile.fluxcd.io/requestedAt=now',
    ]);

    const { markdown } = await readHandover(user, { namespace });
    expect(sectionOf(markdown, 'Other changes')).toMatch(
      /created Deployment \S+ with Flux|Flux created Deployment/,
    );
    expect(sectionOf(markdown, 'Other changes')).toMatch(/with Flux \(revision 2\)\n.*“Bad release”/);
    expect(sectionOf(markdown, 'Changed by hand')).not.toMatch(/Kustomization|GitRepository/);
    expect(markdown).not.toContain('touched the files');
  },
);

test('a write older than `since` is left out', async () => {
  const namespace = await newNamespace();
  const settings = configMap(namespace, { a: '1' });
  await apply('installer', settings);
  const { metadata } = await update('kubectl-edit', settings, set('a', '2'));
  const index = metadata.managedFields.findIndex(({ manager }) => manager === 'kubectl-edit');
  const value = new Date(Date.now() - 13 * 3_600_000).toISOString();
  // The API server ignores a write that changes nothing but this time.
  await update('test', settings, [
    ...set('b', '1'),
    { op: 'replace', path: `/metadata/managedFields/${index}/time`, value },
  ]);
  expect((await readHandover(client, { namespace })).changes).toEqual([]);
  expect((await readHandover(client, { namespace, since: '14h' })).changes).toMatchObject([{ held: true }]);
});

test('few rights give a report that says so, and no rights give none', async () => {
  const namespace = await newNamespace();
  const reader = await userWith(
    [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list'] }],
    namespace,
  );
  await kubectl(['-n', namespace, 'create', 'configmap', 'made', '--from-literal=a=1']);
  const { markdown } = await readHandover(reader.client, { namespace });
  expect(markdown).toMatch(
    /Found in what could be read[^]*Someone created ConfigMap `made`[^]*No right to read/,
  );
  await expect(readHandover(reader.client, { namespace: 'default' })).rejects.toMatchObject({
    code: 'forbidden',
  });
});

test('a mistyped namespace or duration is refused', async () => {
  await expect(readHandover(client, { namespace: 'no-such' })).rejects.toMatchObject({ code: 'not-found' });
  await expect(readHandover(client, { since: 'today' })).rejects.toThrow('A duration looks like');
});
