import { describe, expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { recordedOn } from '#core/pause/record.ts';
import { helmRelease } from '#core/reconcilers/flux/helm-release.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { createLog } from '#server/log.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { createSourceReader } from '#server/operations/source/reader.ts';
import { createExaminer } from '#server/operations/survey/examine.ts';
import { injectSidecar } from '#test/admission.ts';
import { hasHelm, hasProgram, onHelm3 } from '#test/binaries.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, kubeconfig, newNamespace, userWith, webhooks } from '#test/cluster.ts';
import { edit, heldBy, live, update } from '#test/editing.ts';
import { deployFromGit, deployFromRepository } from '#test/gitops.ts';
import { createChart, helmIn, installChart } from '#test/helm.ts';
import { configMap, deployment } from '#test/objects.ts';
import { startExpiry } from './expiry-timer.ts';
import { landObject, previewExpired } from './expiry.ts';
import { pauseObject } from './pause.ts';
import { previewResume } from './resume-preview.ts';
import { resumeReviewed } from './reviewed-resume.ts';

const API = ['f:spec', 'f:template', 'f:spec', 'f:containers', 'k:{"name":"api"}'];
const IMAGE = [...API, 'f:image'];
const DEBUG = [...API, 'f:env', 'k:{"name":"DEBUG"}'];
const REPLICAS = ['f:spec', 'f:replicas'];
const MODE = { name: 'MODE', value: 'calm' };
const LINK = { branch: 'fix/api', url: 'https://git.example.com/ops/fleet/pulls/7' };

const api = (manifest) => manifest.spec.template.spec.containers[0];
const setImage = (tag) => (draft) => (api(draft).image = `shop/api:${tag}`);
const addEnv = (name) => (draft) => api(draft).env.push({ name, value: 'on' });

async function deploy() {
  const namespace = await newNamespace();
  const app = deployment(namespace, [{ name: 'api', image: 'shop/api:1', env: [MODE] }], { replicas: 2 });
  const ref = refOf(app);
  const flux = await deployFromRepository(client, namespace, { 'apps/app.yaml': writeYaml(app) });
  onTestFinished(flux.stop);
  const reading = { ...client, repositories: flux.repository.repositories };
  return {
    namespace,
    app,
    ref,
    flux,
    reading,
    /** Git gets the first manifest with these changes. */
    merge: (...changes) => {
      const manifest = structuredClone(app);
      for (const change of changes) change(manifest);
      return flux.push({ 'apps/app.yaml': writeYaml(manifest) });
    },
    land: async (on = ref) => (await landObject(reading, on)).landing,
    isPaused: async () => (await readReconcilers(client, ref)).switches.some(({ pause }) => pause?.by),
    fields: (...paths) => paths.map((path) => ({ ref, path })),
  };
}

describe.skipIf(!hasProgram('kustomize'))('a pause until landed', () => {
  test('outlasts all but the merge of its fix, and leaves every field to Git with no rollout', async () => {
    const { namespace, app, ref, flux, reading, merge, land, isPaused } = await deploy();
    const paused = await runCli(['pause', `deploy/${ref.name}`, '-n', namespace, '--until-landed']);
    expect(paused.stdout).toContain('until its fix has landed');
    expect(paused.stderr).toContain('only while your dashboard runs');
    await flux.push({ 'README.md': 'Another change.\n' });
    expect(await land()).toMatchObject({ state: 'waiting', message: expect.stringContaining('No fix') });

    await edit(app, setImage('2'));
    await edit(app, addEnv('RETRY'));
    const { spec } = await live(app);
    expect(await land()).toMatchObject({ state: 'waiting' });
    await merge(setImage('3'), addEnv('RETRY'));
    expect(await land()).toMatchObject({
      state: 'differs',
      changes: [{ live: 'shop/api:2', source: 'shop/api:3' }],
    });
    await merge(setImage('2'));
    expect(await land()).toMatchObject({ state: 'waiting', message: expect.stringContaining('RETRY') });
    await flux.push({ 'apps/kustomization.yaml': 'resources: [absent.yaml]\n' });
    expect(await land()).toMatchObject({ state: 'unread', message: expect.stringContaining('absent.yaml') });
    await flux.push({ 'apps/kustomization.yaml': null });
    await merge(setImage('2'), addEnv('RETRY'));

    const expired = ['resume', '--expired', '-n', namespace];
    expect((await runCli(expired)).stderr).toMatch(/stays paused.*Connect the repository/);
    expect((await previewExpired(reading, namespace)).lifts).toHaveLength(1);
    expect(await isPaused()).toBe(true);
    const resumed = await runCli([...expired, '--clone', flux.repository.folder]);
    expect(resumed).toMatchObject({ status: 0, stdout: expect.stringContaining('resumed (flux-object)') });
    await flux.reconcile();
    expect([await isPaused(), await heldBy(app), (await live(app)).spec]).toEqual([false, [], spec]);

    await merge(setImage('2'));
    await flux.reconcile();
    expect(api(await live(app)).env).toEqual([MODE]);
  });

  test('reverts only what was given up, and only as it was then', async () => {
    const { app, ref, flux, reading, merge, land, fields } = await deploy();
    await pauseObject(client, flux.ref, {});
    await edit(app, (draft) => {
      setImage('2')(draft);
      addEnv('DEBUG')(draft);
      draft.spec.replicas = 5;
    });
    const propose = (...discard) =>
      pauseObject(client, ref, {
        untilLanded: true,
        proposal: { ...LINK, fields: fields(IMAGE), discard: fields(...discard) },
      });
    const stages = async () => {
      const [finding] = (
        await createExaminer(reading, new AbortController().signal).examine(await live(app), true)
      ).manual;
      return finding.fields.map(({ path, stage, proposal }) => [path.at(-1), stage, proposal?.url]);
    };

    expect(await propose(DEBUG)).toMatchObject({ warnings: [], made: undefined });
    expect(await land(flux.ref)).toMatchObject({ state: 'waiting' });
    expect(await stages()).toEqual([
      ['f:replicas', 'cluster', undefined],
      ['f:value', 'cluster', undefined],
      ['f:image', 'proposed', LINK.url],
    ]);
    await merge(setImage('2'));
    const blocked = { state: 'blocked', changes: [{ path: REPLICAS }] };
    expect(await land(flux.ref)).toMatchObject(blocked);
    expect(await stages()).toContainEqual(['f:image', 'in-git', undefined]);

    await propose(DEBUG, REPLICAS);
    await update('kubectl-patch', app, [{ op: 'replace', path: '/spec/replicas', value: 9 }]);
    expect(await land(flux.ref)).toMatchObject(blocked);

    await propose(DEBUG, REPLICAS);
    const { changes, risks } = await previewResume(reading, flux.ref);
    expect(risks).toEqual([]);
    expect(changes.filter(({ givenUp }) => givenUp).map(({ forecast }) => forecast.verdict)).toEqual([
      'reverted',
      'reverted',
    ]);
    expect(await landObject(reading, flux.ref)).toMatchObject({
      resumed: [{ id: 'flux-suspend' }],
      warnings: [],
    });
    await flux.reconcile();
    const after = await live(app);
    expect([api(after).image, api(after).env, after.spec.replicas]).toEqual(['shop/api:2', [MODE], 2]);
    expect(await heldBy(app)).toEqual([]);
  });

  test('waits for a deletion, and for whoever else needs the pause', async () => {
    const { namespace, app, ref, flux, reading, merge, land } = await deploy();
    const flags = configMap(namespace, { mode: 'calm' });
    await flux.commit({ 'apps/flags.yaml': writeYaml(flags) });
    const dropEnv = (draft) => delete api(draft).env;
    await pauseObject(client, refOf(flags), { switch: 'flux-suspend' });
    const { warnings } = await pauseObject(client, ref, { untilLanded: true });
    expect(warnings.join()).toContain('stays paused for longer');
    await edit(app, dropEnv);
    expect(await land(flux.ref)).toMatchObject({ state: 'waiting' });
    await merge(dropEnv);
    expect(await land(flux.ref)).toMatchObject({
      state: 'blocked',
      message: expect.stringContaining('ConfigMap'),
    });
    await resumeReviewed(reading, refOf(flags), {});
    expect(await land(flux.ref)).toMatchObject({ state: 'landed' });
    expect(recordedOn(await live({ ...flux.ref, metadata: flux.ref })).size).toBe(0);
  });

  test('waits for a fix that kubectl made too', async () => {
    const { app, ref, merge, land } = await deploy();
    await pauseObject(client, ref, { untilLanded: true });
    await update('kubectl-set', app, [
      { op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'shop/api:2' },
    ]);
    expect(await land()).toMatchObject({ state: 'waiting', changes: [{ path: IMAGE }] });
    await merge(setImage('2'));
    expect(await land()).toMatchObject({ state: 'landed' });
  });

  test('keeps its claims where handing them back would roll out', async () => {
    const { namespace, app, ref, flux, reading, merge } = await deploy();
    await pauseObject(client, flux.ref, {});
    await edit(app, (draft) => (draft.spec.replicas = 5));
    await merge((draft) => (draft.spec.replicas = 5));
    await webhooks.mutating({ namespace, resources: ['deployments'] }, injectSidecar);
    const { warnings } = await resumeReviewed(reading, ref, { switch: 'flux-object' });
    expect(warnings.join()).toContain('Kadastre still holds fields');
    expect([await heldBy(app), (await live(app)).spec.template.spec.containers.length]).toEqual([
      ['spec.replicas'],
      1,
    ]);
  });

  test('is ended by a dashboard that starts later, which logs no value', async () => {
    const { namespace, app, ref, flux, merge, isPaused } = await deploy();
    const user = await userWith([{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }], namespace);
    await pauseObject(user.client, ref, { untilLanded: true });
    await edit(app, setImage('hotfix'));
    await merge(setImage('reviewed'));
    const lines = [];
    const contexts = openContexts({
      kubeconfig: user.kubeconfig,
      settings: flux.repository.settings,
    });
    onTestFinished(startExpiry(contexts, createLog('warn', { write: (line) => lines.push(line) })).stop);
    const logged = (text) => expect.poll(() => lines.join(), { timeout: 50_000 }).toContain(text);

    await logged('another value');
    await merge(setImage('hotfix'));
    await logged('resumed a pause whose fix has landed');
    expect([await isPaused(), await heldBy(app)]).toEqual([false, []]);
    expect(lines.join()).not.toContain('shop/api');
  });
});

test('a link in a record is shown only if it leads to a web page, and the wait can be taken off', async () => {
  const namespace = await newNamespace();
  const flags = configMap(namespace, { mode: 'calm' });
  const ref = refOf(flags);
  await deployFromGit(client, namespace, [flags]);
  const pauseOf = async () => (await readReconcilers(client, ref)).switches[0].pause;
  await pauseObject(client, ref, { untilLanded: true, proposal: LINK });
  expect(await pauseOf()).toMatchObject({ untilLanded: true, proposals: [LINK] });

  const record = (await live(flags)).metadata.annotations['kadastre/pause'];
  const value = record.replace(LINK.url, 'javascript:alert(1)');
  await update('kubectl-annotate', flags, [
    { op: 'replace', path: '/metadata/annotations/kadastre~1pause', value },
  ]);
  await pauseObject(client, ref, { untilLanded: false });
  expect(await pauseOf()).toMatchObject({
    untilLanded: undefined,
    proposals: [{ branch: LINK.branch, url: undefined }],
  });
});

test('a pause cannot wait for a fix to an object that has no source', async () => {
  const app = deployment(await newNamespace(), [{ name: 'api', image: 'shop/api:1' }]);
  await apply('test', app);
  await expect(pauseObject(client, refOf(app), { switch: 'deployment', untilLanded: true })).rejects.toThrow(
    'No fix can land',
  );
  expect(recordedOn(await live(app)).size).toBe(0);
});

describe.skipIf(!hasHelm)('under Helm', () => {
  // Helm 3 meets no conflict in any case.
  test.skipIf(onHelm3)(
    'a resume hands back what the release has too, so that the next upgrade meets no conflict',
    async () => {
      const namespace = await newNamespace();
      const flags = (mode) => configMap(namespace, { mode, size: 'small' }, { name: 'flags' });
      const app = flags('calm');
      const { upgrade } = await installChart(kubeconfig, namespace, [app]);
      await edit(app, (draft) => Object.assign(draft.data, { mode: 'hotfix', extra: 'ours' }));
      await upgrade([], [flags('hotfix')]);
      await expect(upgrade([], [flags('later')])).rejects.toThrow('conflict');

      await resumeReviewed(client, refOf(app), {});
      expect(await heldBy(app)).toEqual(['data.extra']);
      await upgrade([], [flags('later')]);
      expect((await live(app)).data).toEqual({ mode: 'later', size: 'small', extra: 'ours' });
    },
  );

  test('a suspended HelmRelease is judged by its values and patches, which its release lacks yet', async () => {
    await import('#test/source.ts');
    const namespace = await newNamespace();
    const { home, helm } = await helmIn(kubeconfig, namespace);
    const chart = await createChart(home);
    await helm(['install', 'shop', chart, '--set=replicaCount=0']);
    const app = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'settings' } };
    const patch = writeYaml({ ...app, metadata: { name: 'settings' }, data: { fixed: 'red' } });
    const object = {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { namespace, name: 'shop' },
      spec: {
        suspend: true,
        values: { colour: 'green' },
        postRenderers: [{ kustomize: { patches: [{ patch }] } }],
      },
    };
    const subject = { live: await live(app), parents: [{ type: helmRelease, ref: refOf(object), object }] };
    const dataOf = async (withUpcoming) =>
      (await createSourceReader(client, lookupIn(client), { patienceMs: 50_000, withUpcoming }).read(subject))
        .source.data;
    const stored = await dataOf(false);
    expect(stored).toMatchObject({ colour: 'blue', fixed: 'blue' });
    expect(await dataOf(true)).toEqual({
      ...stored,
      colour: 'green',
      fixed: 'red',
      checksum: expect.any(String),
    });
  });
});
