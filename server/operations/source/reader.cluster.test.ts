import { expect, onTestFinished, test, vi } from 'vitest';
import { describePath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { removalOf } from '#core/survey/actions.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { repairOwnership } from '#server/operations/objects/ownership.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { findCaughtUp, previewResume, reviewResume } from '#server/operations/pause/resume-preview.ts';
import { resumeReviewed } from '#server/operations/pause/reviewed-resume.ts';
import { createExaminer } from '#server/operations/survey/examine.ts';
import { survey } from '#server/operations/survey/survey.ts';
import { hasProgram } from '#test/binaries.ts';
import { runCli } from '#test/cli.ts';
import { client, newNamespace } from '#test/cluster.ts';
import { edit, heldBy, live, open, update } from '#test/editing.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { configMap, deployment } from '#test/objects.ts';

const withKustomize = test.skipIf(!hasProgram('kustomize'));
const API = 'spec.template.spec.containers[api]';
const PROBE = { httpGet: { path: '/ready', port: 80 } };

const kustomization = (tag, resources = ['app.yaml']) =>
  `resources: [${resources}]\nimages:\n  - name: shop/api\n    newTag: ${tag}\n`;
const api = (manifest) => manifest.spec.template.spec.containers[0];
const setImage = (tag) => (draft) => (api(draft).image = `shop/api:${tag}`);
const fates = ({ changes }) =>
  changes.map(({ path, source, forecast }) => [describePath(path), forecast.verdict, source]);

async function deploy() {
  const namespace = await newNamespace();
  const container = {
    name: 'api',
    image: 'shop/api',
    readinessProbe: PROBE,
    resources: { limits: { cpu: 0.5 } },
  };
  const app = deployment(namespace, [container], { replicas: 2 });
  const files = { 'apps/app.yaml': writeYaml(app), 'apps/kustomization.yaml': kustomization('2.4.0') };
  const flux = await deployFromRepository(client, namespace, files);
  onTestFinished(flux.stop);
  return {
    namespace,
    app,
    ref: refOf(app),
    flux,
    reading: { ...client, repositories: flux.repository.repositories },
  };
}

/** The preview as the page ends up with it. */
async function preview(object, as, change) {
  let changes;
  await expect
    .poll(
      async () => {
        ({ changes } = await (await open(object, as)).save(change, { dryRun: true }));
        return changes.some(({ forecast }) => forecast.provisional);
      },
      { timeout: 60_000 },
    )
    .toBe(false);
  return changes.map(({ forecast }) => forecast);
}

withKustomize(
  'a second hotfix is forecast with the value from Git, which the object has forgotten',
  async () => {
    const { app, flux, reading } = await deploy();
    await edit(app, setImage('2.4.1'));
    await edit(app, (draft) => (api(draft).resources.limits.cpu = '2'));

    expect(
      await preview(app, { ...client, repositories: { find: async () => undefined } }, setImage('2.4.2')),
    ).toMatchObject([
      { verdict: 'unknown', reason: 'Kadastre has not read Git. Connect the repository to find out.' },
    ]);
    const [forecast] = await preview(app, reading, setImage('2.4.2'));
    expect(forecast).toMatchObject({ verdict: 'reverted', preventedBy: 'flux-object' });
    expect(forecast.reason).toContain(
      'Flux will set this back to shop/api:2.4.0, from apps/kustomization.yaml:4.',
    );
    // Git spells it 0.5.
    expect(await preview(app, reading, (draft) => (api(draft).resources.limits.cpu = '500m'))).toMatchObject([
      { verdict: 'stays', inSource: 'git' },
    ]);
    await flux.reconcile();
    expect(api(await live(app)).image).toBe('shop/api:2.4.0');
  },
);

withKustomize('a resume is judged by the next revision, and shows what else that brings', async () => {
  const { namespace, app, ref, flux, reading } = await deploy();
  await update('kubectl-patch', app, [
    { op: 'remove', path: '/spec/template/spec/containers/0/readinessProbe' },
  ]);
  await pauseObject(client, ref, { switch: 'flux-suspend' });
  await edit(app, setImage('2.4.1'));
  expect(fates(await previewResume(reading, ref))).toEqual([
    [`${API}.image`, 'reverted', 'shop/api:2.4.0'],
    [`${API}.readinessProbe`, 'reverted', PROBE],
  ]);
  const resume = ['resume', `deploy/${ref.name}`, '-n', namespace, '--clone', flux.repository.folder];
  const refused = await runCli([...resume, '--if-safe']);
  expect(refused.status).toBe(1);
  expect(refused.stderr).toContain('"shop/api:2.4.1" → "shop/api:2.4.0"');

  const fixed = structuredClone(app);
  delete api(fixed).readinessProbe;
  delete api(fixed).resources;
  Object.assign(fixed.spec, { replicas: 3, minReadySeconds: 5 });
  await flux.push({
    'apps/app.yaml': writeYaml(fixed),
    'apps/new.yaml': writeYaml(configMap(namespace, { mode: 'new' })),
    'apps/kustomization.yaml': kustomization('2.4.1', ['app.yaml', 'new.yaml']),
  });
  const review = await previewResume(reading, ref);
  expect(review).toMatchObject({ risks: [], changes: [{ forecast: { verdict: 'stays', inSource: 'git' } }] });
  expect(
    review.incoming.map((each) => [each.ref.kind, each.op, describePath(each.path), each.source]),
  ).toEqual([
    ['Deployment', 'add', 'spec.minReadySeconds', 5],
    ['Deployment', 'replace', 'spec.replicas', 3],
    ['Deployment', 'remove', `${API}.resources.limits`, undefined],
    ['ConfigMap', 'add', '', undefined],
  ]);

  const { caughtUp } = await findCaughtUp(reading, ref);
  expect(caughtUp).toEqual(review.caughtUp);
  const [{ from, heir, pointer }] = caughtUp;
  await repairOwnership(client, ref, { action: 'hand-over', from, to: heir, pointers: [pointer] });
  expect(await heldBy(app)).toEqual([]);

  expect(await runCli([...resume, '--if-safe'])).toMatchObject({ status: 0 });
  await flux.reconcile();
  const after = await live(app);
  expect([api(after).image, after.spec.replicas]).toEqual(['shop/api:2.4.1', 3]);
});

withKustomize(
  'while one object is paused, a field that is new in Git is told from a deleted one',
  async () => {
    const { app, ref, flux, reading } = await deploy();
    await update('kubectl-patch', app, [
      { op: 'remove', path: '/spec/template/spec/containers/0/readinessProbe' },
    ]);
    await pauseObject(client, ref, { switch: 'flux-object' });
    // Dates are in whole seconds, and this commit must be later than the first apply.
    vi.stubEnv('GIT_COMMITTER_DATE', new Date(Date.now() + 2000).toISOString());
    onTestFinished(() => vi.unstubAllEnvs());
    await flux.commit({ 'apps/app.yaml': writeYaml({ ...app, spec: { ...app.spec, minReadySeconds: 5 } }) });

    const review = await previewResume(reading, ref);
    expect(fates(review)).toEqual([[`${API}.readinessProbe`, 'reverted', PROBE]]);
    expect(review.incoming).toMatchObject([{ op: 'add', pointer: '/spec/minReadySeconds', source: 5 }]);
  },
);

withKustomize(
  'a connected source that is slow or fails is not taken for safe, and holds up no edit',
  async () => {
    const { app, ref, flux, reading } = await deploy();
    await pauseObject(client, ref, { switch: 'flux-suspend' });
    const stuck = {
      ...client,
      repositories: { find: async () => ({ resolve: () => new Promise(() => {}) }) },
    };
    const { changes } = await (await open(app, stuck)).save(setImage('2.4.1'), { dryRun: true });
    expect(changes[0].forecast).toMatchObject({ afterResume: 'reverted', provisional: true });
    const slow = await reviewResume(stuck, [{ ref }], { patienceMs: 1 });
    expect(slow.risks).toHaveLength(1);
    expect(slow.warnings.join()).toContain('Kadastre is still reading Git.');

    expect((await previewResume(reading, ref)).risks).toEqual([]);
    await flux.push({ 'apps/kustomization.yaml': kustomization('2.4.0', ['absent.yaml']) });
    const failure = await resumeReviewed(reading, ref, { reviewed: [] }).catch((error) => error);
    expect(failure.code).toBe('conflict');
    expect(failure.details.resumption.warnings.join()).toContain('absent.yaml');
  },
);

withKustomize(
  'a source that Kadastre cannot render is named, and judged as one that is not read',
  async () => {
    const { namespace, app, ref, flux, reading } = await deploy();
    await pauseObject(client, ref, { switch: 'flux-suspend' });
    const resources = (...names) => kustomization('2.4.0', ['app.yaml', ...names]);
    const encrypted = {
      ...configMap(namespace, { mode: 'ENC[AES256_GCM,data:AA==]' }),
      sops: { mac: 'ENC[AES256_GCM,data:AA==]', version: '3.9.0' },
    };
    const plugin = { apiVersion: 'example.com/v1', kind: 'Stamper', metadata: { name: 'stamp' } };
    async function expectNamed(cause) {
      const review = await previewResume(reading, ref);
      expect(review).toMatchObject({ risks: [], unread: [] });
      expect(review.warnings).toEqual([expect.stringContaining(cause)]);
    }

    await flux.push({
      'apps/stamp.yaml': writeYaml(plugin),
      'apps/kustomization.yaml': `${resources()}transformers: [stamp.yaml]\n`,
    });
    await expectNamed('runs no plugins');
    await flux.push({
      'apps/login.yaml': writeYaml(encrypted),
      'apps/kustomization.yaml': resources('login.yaml'),
    });
    await expectNamed('encrypted with SOPS');

    await edit(app, setImage('2.4.1'));
    const resume = [
      'resume',
      `deploy/${ref.name}`,
      '-n',
      namespace,
      '--clone',
      flux.repository.folder,
      '--if-safe',
    ];
    expect(await runCli(resume)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('shop/api:2.4.1'),
    });
  },
);

const NAME_LABEL = 'kustomize.toolkit.fluxcd.io/name';

withKustomize.for([
  ['deleted', (labels) => delete labels[NAME_LABEL]],
  ['changed', (labels) => (labels[NAME_LABEL] = 'other')],
])("the inventory leads to the source once Flux's label is %s", async ([, change]) => {
  const { app, ref, reading } = await deploy();
  await pauseObject(client, ref, { switch: 'flux-object' });
  await edit(app, (draft) => {
    change(draft.metadata.labels);
    setImage('2.4.1')(draft);
  });
  expect(fates(await previewResume(reading, ref)).toSorted(([a], [b]) => a.localeCompare(b))).toEqual([
    [expect.stringContaining(NAME_LABEL), 'reverted', 'apps'],
    [`${API}.image`, 'reverted', 'shop/api:2.4.0'],
  ]);
});

withKustomize("Manual changes shows the source's values, and removes to them", async () => {
  const { app, ref, reading } = await deploy();
  const before = await live(app);
  await edit(app, (draft) => {
    setImage('2.4.1')(draft);
    delete api(draft).readinessProbe;
    draft.spec.minReadySeconds = 9;
  });
  await previewResume(reading, ref);
  const examiner = createExaminer(reading, new AbortController().signal);
  const [finding] = (await examiner.examine(await live(app), true)).manual;
  expect(
    finding.fields.map((field) => [describePath(field.path), field.before, field.forecast.verdict]),
  ).toEqual([
    ['spec.minReadySeconds', undefined, 'stays'],
    [`${API}.image`, 'shop/api:2.4.0', 'reverted'],
    [`${API}.readinessProbe`, PROBE, 'reverted'],
  ]);

  const { request, warnings } = removalOf(await readObject(client, ref), finding);
  expect(warnings).toEqual([]);
  await editObject(client, ref, { ...request, take: 'all' });
  expect((await live(app)).spec).toEqual(before.spec);
});

withKustomize('a survey finds a field that was only deleted, and tries out no other object', async () => {
  const namespace = await newNamespace();
  const container = {
    name: 'api',
    image: 'shop/api',
    ports: [{ containerPort: 80 }],
    resources: {},
    stdin: false,
  };
  const [cut, whole] = ['cut', 'whole'].map((name) => {
    const app = deployment(namespace, [{ ...container, readinessProbe: PROBE }]);
    return { ...app, metadata: { ...app.metadata, name } };
  });
  // A survey lists only its metadata.
  const settings = configMap(namespace, { mode: 'git', size: '1' }, { name: 'settings' });
  const files = Object.fromEntries(
    [cut, whole, settings].map((each) => [`apps/${each.metadata.name}.yaml`, writeYaml(each)]),
  );
  const flux = await deployFromRepository(client, namespace, files);
  flux.stop();
  await update('kubectl-patch', cut, [
    { op: 'remove', path: '/spec/template/spec/containers/0/readinessProbe' },
  ]);
  await update('kubectl-patch', settings, [{ op: 'remove', path: '/data/size' }]);
  async function manualIn(as) {
    const found = [];
    for await (const event of survey(as, { namespace })) found.push(...(event.manual ?? []));
    return found.toSorted((a, b) => a.ref.name.localeCompare(b.ref.name));
  }

  const stuck = { ...client, repositories: { find: async () => ({ resolve: () => new Promise(() => {}) }) } };
  expect(await manualIn(stuck)).toEqual([]);

  const reading = { ...client, repositories: flux.repository.repositories };
  await previewResume(reading, refOf(cut));
  const request = vi.fn((sent) => client.request(sent));
  reading.request = request;
  expect(await manualIn(reading)).toMatchObject([
    { ref: { name: 'cut' }, fields: [{ deleted: true, before: PROBE, forecast: { verdict: 'reverted' } }] },
    { ref: { name: 'settings' }, fields: [{ deleted: true, pointer: '/data/size', before: '1' }] },
  ]);
  const tried = request.mock.calls.flatMap(([{ query, path }]) => (query?.dryRun ? [path.at(-1)] : []));
  expect(tried.toSorted((a, b) => a.localeCompare(b))).toEqual(['cut', 'settings']);
});

withKustomize('Flux sets back a targetPort that Git leaves out', async () => {
  const namespace = await newNamespace();
  const metadata = { namespace, name: 'api' };
  const service = { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [{ port: 9090 }] } };
  const flux = await deployFromRepository(client, namespace, { 'apps/service.yaml': writeYaml(service) });
  onTestFinished(flux.stop);
  const reading = { ...client, repositories: flux.repository.repositories };

  expect(await preview(service, reading, (draft) => (draft.spec.ports[0].targetPort = 81))).toMatchObject([
    { verdict: 'reverted', reason: expect.stringContaining('9090') },
  ]);
});
