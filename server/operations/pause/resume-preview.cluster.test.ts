import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { readMembers } from '#server/operations/reconcilers/members.ts';
import { forecastChanges } from '#server/operations/reconcilers/forecast.ts';
import { pathOfPointer } from '#core/fields/pointers.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { deployment } from '#test/objects.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { createLog } from '#server/log.ts';
import { startExpiry } from './expiry-timer.ts';
import { resumeExpired } from './expiry.ts';
import { pauseObject } from './pause.ts';
import { previewResume, reviewResume } from './resume-preview.ts';
import { resumeReviewed } from './reviewed-resume.ts';

const configMap = (namespace, name) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace, name },
  data: { mode: 'git' },
});

/** Kustomization apps, with the ConfigMaps a and b. */
async function shop(more = () => []) {
  const namespace = await newNamespace();
  const manifests = [configMap(namespace, 'a'), configMap(namespace, 'b'), ...more(namespace)];
  const flux = await deployFromGit(client, namespace, manifests);
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  return {
    namespace,
    flux,
    run,
    refs: manifests.map(refOf),
    hotfix: (name, mode = 'hotfix') => run('patch', 'cm', name, '-p', JSON.stringify({ data: { mode } })),
    isSuspended: async () => (await getObject(client, flux.ref)).spec.suspend === true,
    kadastre: (...args) => runCli([...args, '-n', namespace]),
  };
}

const fates = ({ changes }) =>
  changes.map(({ ref, pointer, live, forecast }) => [ref.name, pointer, live, forecast.verdict]);

test('resuming a Kustomization shows the changes to its objects, and hides those of a Secret', async () => {
  const { flux, run, hotfix } = await shop((namespace) => [
    { apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name: 'key' }, data: { key: btoa('old') } },
  ]);
  await pauseObject(client, flux.ref, {});
  await hotfix('a');
  await run('patch', 'secret', 'key', '-p', '{"stringData":{"key":"rotated"}}');
  await run('delete', 'cm', 'b');

  const { reverts } = await resumeReviewed(client, flux.ref, {});
  expect(fates(reverts)).toEqual([
    ['a', '/data/mode', 'hotfix', 'reverted'],
    ['key', '/data/key', '<hidden>', 'reverted'],
  ]);
  expect(reverts.recreates).toMatchObject([{ name: 'b' }]);
  await flux.reconcile();
  expect(await run('get', 'cm', 'a', 'b', '-o', 'jsonpath={.items[*].data.mode}')).toBe('git git');
});

test('a label that kubectl added during a pause is said to go, and goes', async () => {
  const { flux, run, refs } = await shop();
  await pauseObject(client, refs[0], {});
  await run('label', 'cm', 'a', 'debug=on');
  const { reverts } = await resumeReviewed(client, refs[0], {});
  expect(fates(reverts)).toEqual([['a', '/metadata/labels/debug', 'on', 'reverted']]);
  await flux.reconcile();
  expect((await getObject(client, refs[0])).metadata.labels.debug).toBeUndefined();
});

test('during a pause, a forecast says what holds after it', async () => {
  const { refs } = await shop();
  const forecasts = async () => {
    const before = await getObject(client, refs[0]);
    const planned = ['/data/mode', '/data/new'].map((pointer) => ({
      id: pointer,
      pointer,
      path: pathOfPointer(pointer),
      op: 'replace',
      takenFrom: [],
    }));
    const outcome = { before, after: before, shape: await shapeOf(client, before) };
    const changes = await forecastChanges(client, outcome, planned);
    return changes.map(({ forecast }) => [forecast.verdict, forecast.afterResume]);
  };
  expect(await forecasts()).toEqual([
    ['reverted', undefined],
    ['stays', undefined],
  ]);
  await pauseObject(client, refs[0], {});
  expect(await forecasts()).toEqual([
    ['stays', 'reverted'],
    ['stays', 'stays'],
  ]);
});

test('a resume is bound to what was shown', async () => {
  const { flux, hotfix, isSuspended } = await shop();
  await pauseObject(client, flux.ref, {});
  await hotfix('a');
  let { risks } = await previewResume(client, flux.ref);
  for (const [name, mode] of [
    ['b', 'hotfix'],
    ['a', 'second hotfix'],
  ]) {
    await hotfix(name, mode);
    const refusal = await resumeReviewed(client, flux.ref, { reviewed: risks }).catch((error) => error);
    expect(refusal.code).toBe('conflict');
    expect(fates(refusal.details.resumption)).toContainEqual([name, '/data/mode', mode, 'reverted']);
    expect(await isSuspended()).toBe(true);
    ({ risks } = refusal.details.resumption);
  }
  await resumeReviewed(client, flux.ref, { reviewed: risks });
  expect(await isSuspended()).toBe(false);
});

test('two resumes that end a shared pause only together are reviewed together', async () => {
  const { refs, hotfix } = await shop();
  for (const ref of refs) await pauseObject(client, ref, { switch: 'flux-suspend' });
  await hotfix('a');
  expect(await previewResume(client, refs[0])).toMatchObject({ lifts: [], risks: [] });
  const both = await reviewResume(client, [{ ref: refs[0] }, { ref: refs[1] }]);
  expect(fates(both)).toEqual([['a', '/data/mode', 'hotfix', 'reverted']]);
  expect(both).toMatchObject({ lifts: [{ id: 'flux-suspend' }], warnings: [] });
});

test('a resume that undoes the pause of a nested Kustomization exposes its objects too', async () => {
  const { namespace, flux, hotfix } = await shop();
  const { apiVersion, kind, spec } = await getObject(client, flux.ref);
  const child = {
    apiVersion,
    kind,
    metadata: { namespace, name: 'apps' },
    spec: { ...spec, suspend: false },
  };
  const root = await deployFromGit(client, await newNamespace(), [child]);
  await pauseObject(client, flux.ref, { withParent: true });
  await hotfix('a');
  expect(fates(await previewResume(client, root.ref))).toEqual([
    ['apps', '/spec/suspend', true, 'reverted'],
    ['a', '/data/mode', 'hotfix', 'reverted'],
  ]);

  const reconciler = await getObject(client, root.ref);
  const names = ({ objects }) => objects.map(({ metadata }) => metadata.name);
  expect(names(await readMembers(client, reconciler))).toEqual(['apps']);
  const some = await readMembers(client, reconciler, { nested: true, limit: 2 });
  expect(names(some)).toEqual(['apps', 'a']);
  expect(some.unread).toMatchObject([{ what: '1 object of Kustomization apps' }]);
});

test('a HelmRelease with no inventory is searched for by its labels', async () => {
  const namespace = await newNamespace();
  const labels = (name) => ({
    'helm.toolkit.fluxcd.io/name': name,
    'helm.toolkit.fluxcd.io/namespace': namespace,
  });
  for (const name of [namespace, 'other'])
    await apply('helm-controller', { ...configMap(), metadata: { namespace, name, labels: labels(name) } });
  const release = {
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { namespace, name: namespace },
  };
  expect((await readMembers(client, release)).objects.map(refOf)).toMatchObject([{ name: namespace }]);
});

test('what cannot be read makes a resume unsafe', async () => {
  const { namespace, flux } = await shop();
  await pauseObject(client, flux.ref, {});
  const user = await userWith(
    [{ apiGroups: ['kustomize.toolkit.fluxcd.io'], resources: ['*'], verbs: ['get', 'patch'] }],
    namespace,
  );
  await expect(resumeReviewed(user.client, flux.ref, { reviewed: [] })).rejects.toThrow('could not be read');
  expect((await resumeExpired(user.client, namespace)).failures).toEqual([
    expect.stringContaining('No list could be read'),
  ]);
  const { warnings } = await resumeReviewed(user.client, flux.ref, {});
  expect(warnings).toEqual([expect.stringContaining(`Could not look at ConfigMap ${namespace}/`)]);
});

test('a timed pause ends whatever it reverts, and leaves an Event that says what', async () => {
  const { namespace, flux, hotfix, isSuspended } = await shop();
  await pauseObject(client, flux.ref, { for: '1h' });
  await hotfix('a');
  const later = Date.now() + 7_200_000;
  const { failures } = await resumeExpired(client, namespace, later, { reviewed: [] });
  expect(failures).toEqual([expect.stringContaining('"hotfix"')]);
  expect(await isSuspended()).toBe(true);

  expect(fates((await resumeExpired(client, namespace, later)).reverts)).toEqual([
    ['a', '/data/mode', 'hotfix', 'reverted'],
  ]);
  expect(await isSuspended()).toBe(false);
  const where = { namespace, fieldSelector: 'reason=PauseExpired' };
  expect(await listObjects(client, { apiVersion: 'v1', kind: 'Event' }, where)).toMatchObject([
    { message: expect.stringContaining(`ConfigMap ${namespace}/a`) },
  ]);
});

test('the timer logs what it will revert before and after, without values', async ({ onTestFinished }) => {
  const { namespace, flux, hotfix } = await shop();
  const user = await userWith([{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }], namespace);
  const lines = [];
  const log = createLog('warn', { write: (line) => lines.push(JSON.parse(line)) });
  const { contexts, stop } = startExpiry(openContexts({ kubeconfig: user.kubeconfig }), log);
  onTestFinished(stop);
  const reverts = [`ConfigMap ${namespace}/a data.mode`];
  const logged = (msg) =>
    expect
      .poll(() => lines, { timeout: 30_000 })
      .toContainEqual(expect.objectContaining({ msg: expect.stringContaining(msg), reverts }));

  await pauseObject(contexts.client(), flux.ref, {});
  await hotfix('a');
  await pauseObject(contexts.client(), flux.ref, { for: '4m' });
  await logged('ends soon');
  await pauseObject(contexts.client(), flux.ref, { for: '1s' });
  await logged('resumed a pause');
  expect(JSON.stringify(lines)).not.toContain('hotfix');
});

test('--dry-run and --if-safe leave the pause, and a plain resume lists what it reverts', async () => {
  const { flux, hotfix, isSuspended, kadastre } = await shop();
  await pauseObject(client, flux.ref, {});
  await hotfix('a');
  const listed = expect.stringMatching(/will be reverted: ConfigMap \S+\/a \S*data.mode: "hotfix"/);
  expect(await kadastre('resume', 'ks/apps', '--dry-run')).toMatchObject({ status: 0, stdout: listed });
  expect((await kadastre('survey')).stdout).toMatch(/data.mode.*holds until resume/);
  expect(await kadastre('resume', 'ks/apps', '--if-safe')).toMatchObject({ status: 1, stderr: listed });
  expect(await isSuspended()).toBe(true);
  expect(await kadastre('resume', 'ks/apps')).toMatchObject({ status: 0, stderr: listed });

  await flux.reconcile();
  await pauseObject(client, flux.ref, {});
  expect(await kadastre('resume', 'ks/apps', '--if-safe')).toMatchObject({ status: 0, stderr: '' });
  expect(await isSuspended()).toBe(false);
});

test('a variable that kubectl added is one change, as in the survey', async () => {
  const namespace = await newNamespace();
  const app = deployment(namespace);
  const { ref } = await deployFromGit(client, namespace, [app]);
  await pauseObject(client, ref, {});
  await kubectl(['-n', namespace, 'set', 'env', `deploy/${app.metadata.name}`, 'DEBUG=verbose']);
  expect((await previewResume(client, ref)).changes).toMatchObject([{ live: 'verbose' }]);
});
