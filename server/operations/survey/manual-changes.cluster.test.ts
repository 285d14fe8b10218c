import { execFile } from 'node:child_process';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { describePath, shortPath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { markedTypes } from '#core/reconcilers/chain.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { patchForGit } from '#core/survey/actions.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { previewResume } from '#server/operations/pause/resume-preview.ts';
import { binary, hasHelm, hasProgram } from '#test/binaries.ts';
import { runBundle } from '#test/bundles.ts';
import { client, kubeconfig, kubectl, newNamespace } from '#test/cluster.ts';
import { edit, live, update } from '#test/editing.ts';
import { deployFromGit } from '#test/gitops.ts';
import { installChart } from '#test/helm.ts';
import { configMap, deployment, secret } from '#test/objects.ts';
import { createExaminer } from './examine.ts';
import { findUnremovable } from './removals.ts';

async function findingOn(object) {
  const examiner = createExaminer(client, new AbortController().signal);
  const listed = await live(object);
  return examiner.suspects({ object: listed, types: markedTypes(listed) }, true)
    ? (await examiner.examine(listed, true)).manual[0]
    : undefined;
}

const valuesIn = ({ fields }) =>
  Object.fromEntries(fields.map(({ path, value }) => [shortPath(path), value]));
const patchOf = async (finding) => patchForGit(await readObject(client, finding.ref), finding);

async function folderWith(files) {
  const folder = await mkdtemp(join(dirname(kubeconfig), 'manual-'));
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  return folder;
}

const kubectlApply = async (object) =>
  kubectl(['apply', '-f', await folderWith({ 'object.yaml': writeYaml(object) })]);

describe.skipIf(!hasProgram('kustomize'))('a Service port changed from 80 to 8080', () => {
  const operation = { op: 'replace', path: '/spec/ports/0/port', value: 8080 };
  test.for([
    ['kubectl', (service) => update('kubectl-edit', service, [operation])],
    ['Kadastre', (service) => edit(service, (draft) => (draft.spec.ports[0].port = 8080))],
  ])('with %s is one change, and its patch builds the Service as it is', async ([, change]) => {
    const namespace = await newNamespace();
    const ports = [
      { name: 'http', port: 80, targetPort: 3000 },
      { name: 'metrics', port: 9090 },
    ];
    const service = {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { namespace, name: 'web' },
      spec: { ports },
    };
    await deployFromGit(client, namespace, [service]);
    await change(service);

    const finding = await findingOn(service);
    expect(finding.fields).toMatchObject([{ pointer: '/spec/ports/0', value: { name: 'http', port: 8080 } }]);
    const folder = await folderWith({
      'service.yaml': writeYaml(service),
      'kustomization.yaml': `resources: [service.yaml]\n${await patchOf(finding)}`,
    });
    const { stdout } = await promisify(execFile)(binary('kustomize'), ['build', folder]);
    expect(readYaml(stdout).spec.ports).toEqual((await live(service)).spec.ports);
  });
});

test('a pause by label and a restart are no manual changes, and stay out of the patch', async () => {
  const namespace = await newNamespace();
  const app = deployment(namespace, undefined, { paused: false, replicas: 0 });
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  const name = `deployment/${app.metadata.name}`;
  await deployFromGit(client, namespace, [app]);
  await run('label', name, 'kustomize.toolkit.fluxcd.io/reconcile=disabled');
  await run('rollout', 'restart', name);
  expect(await findingOn(app)).toBeUndefined();

  await run('set', 'image', name, 'api=shop/api:2');
  const finding = await findingOn(app);
  expect(valuesIn(finding)).toEqual({ 'containers[api].image': 'shop/api:2' });
  expect(await patchOf(finding)).not.toMatch(/reconcile|restartedAt/);
});

test('a change names the pause during which it was made, and shows no Secret value and no long one', async () => {
  const namespace = await newNamespace();
  const login = secret(namespace, { data: { password: btoa('from-git') } });
  const settings = configMap(namespace, { mode: 'git' });
  await deployFromGit(client, namespace, [login, settings]);
  await pauseObject(client, refOf(settings), { reason: 'incident' });
  await edit(settings, (draft) => Object.assign(draft.data, { mode: 'fix', script: 'x'.repeat(3000) }));
  await update('kubectl-edit', login, [{ op: 'replace', path: '/data/password', value: btoa('by-hand') }]);

  const finding = await findingOn(settings);
  expect(valuesIn(finding)).toStrictEqual({ 'data.mode': 'fix', 'data.script': undefined });
  expect(finding.fields[0].during).toEqual({ by: 'sandbox-admin', reason: 'incident' });
  expect((await findingOn(login)).fields).toMatchObject([{ value: HIDDEN, during: undefined }]);
});

describe.skipIf(!hasHelm)('a client-side kubectl apply', () => {
  test('over an object of Helm is a manual change', async () => {
    const namespace = await newNamespace();
    const settings = configMap(namespace, { mode: 'chart', size: '1' });
    await installChart(kubeconfig, namespace, [settings]);
    await kubectlApply({ ...settings, data: { mode: 'fix', size: '1' } });
    expect(valuesIn(await findingOn(settings))).toEqual({ 'data.mode': 'fix' });
  });

  test('that made an object, which Helm adopted later, is none', async () => {
    const namespace = await newNamespace();
    const app = deployment(namespace);
    await kubectlApply(app);
    const made = Date.parse((await live(app)).metadata.creationTimestamp);
    // managedFields counts whole seconds.
    await expect.poll(() => Date.now()).toBeGreaterThan(made + 1000);
    const { upgrade } = await installChart(kubeconfig, namespace, [configMap(namespace)]);
    await upgrade(['--take-ownership'], [app]);
    expect((await live(app)).metadata.annotations['meta.helm.sh/release-name']).toBe('shop');
    expect(await findingOn(app)).toBeUndefined();
  });
});

test('an edit over a bundle is a manual change', async () => {
  const namespace = await newNamespace();
  const settings = configMap(namespace, { mode: 'file', size: '1' });
  await runBundle(client, [settings], { name: 'shop', namespace });
  await edit(settings, (draft) => (draft.data.mode = 'fix'));
  expect(await findingOn(settings)).toMatchObject({
    managedBy: { kind: 'Bundle', name: 'shop' },
    heir: { manager: 'kadastre-bundle-shop' },
    fields: [{ pointer: '/data/mode', value: 'fix' }],
  });
});

test('a field that the cluster requires, or puts back as it is, cannot be removed', async () => {
  const namespace = await newNamespace();
  const app = deployment(namespace, undefined, { revisionHistoryLimit: 3 });
  await deployFromGit(client, namespace, [app]);
  await edit(app, ({ spec }) => {
    spec.revisionHistoryLimit = 10;
    Object.assign(spec.template.spec.containers[0], {
      image: 'shop/api:2',
      env: [{ name: 'A', value: '1' }],
    });
  });
  const before = await live(app);
  const found = await findUnremovable(client, refOf(app));
  expect(Object.fromEntries(found.map(({ path, reason }) => [describePath(path), reason]))).toEqual({
    'spec.revisionHistoryLimit': 'The cluster puts the same value back.',
    'spec.template.spec.containers[api].image': expect.stringMatching(/refuses.*Required/i),
  });
  expect((await live(app)).spec).toEqual(before.spec);
});

test.for([
  ['spec.replicas', ({ spec }) => delete spec.replicas],
  [
    'spec.template.spec.containers',
    ({ spec }) => spec.template.spec.containers.unshift(spec.template.spec.containers.pop()),
  ],
])('a resume announces a change that leaves no owner: %s', async ([field, change]) => {
  const namespace = await newNamespace();
  const containers = ['api', 'proxy'].map((name) => ({ name, image: name }));
  const app = deployment(namespace, containers, { replicas: 2 });
  await deployFromGit(client, namespace, [app]);
  await pauseObject(client, refOf(app), { switch: 'flux-object' });
  await edit(app, change);
  const { changes } = await previewResume(client, refOf(app));
  expect(changes.map(({ path, forecast }) => [describePath(path), forecast.verdict])).toEqual([
    [field, 'reverted'],
  ]);
});
