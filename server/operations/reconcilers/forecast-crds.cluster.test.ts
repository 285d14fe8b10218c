import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { sourceWord } from '#core/blame/source-lines.ts';
import { groupKindOf, refOf } from '#core/object/identity.ts';
import { parentsOf } from '#core/reconcilers/chain.ts';
import { documentsIn } from '#core/source/manifests.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { until } from '#sandbox/until.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { openRepositories } from '#server/git/repositories.ts';
import { listApplications, readApplication } from '#server/operations/applications/applications.ts';
import { reconcileNow } from '#server/operations/applications/reconcile.ts';
import { createSourceReader } from '#server/operations/source/reader.ts';
import { previewCommit } from '#server/operations/commit/preview.ts';
import { readSource, readSourceFile, readSourceStatus } from '#server/operations/objects/source.ts';
import { deliverCommit } from '#server/operations/commit/deliver.ts';
import { landObject } from '#server/operations/pause/expiry.ts';
import { hasHelm } from '#test/binaries.ts';
import { serveCharts } from '#test/chart-repository.ts';
import { clusterTools, uniqueName } from '#test/cluster-tools.ts';
import * as shared from '#test/cluster.ts';
import { open } from '#test/editing.ts';
import { makeRepository, scratchFolder } from '#test/git.ts';
import { installChart } from '#test/helm.ts';
import { configMap } from '#test/objects.ts';
import { filesIn } from '#test/source.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { lookupIn } from './lookup.ts';
import { readReconcilers } from './reconcilers.ts';
import { previewResume } from '#server/operations/pause/resume-preview.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';

// These controllers do not run here. Their real CRDs show that the fields which a forecast reads exist.

describe.skipIf(!shared.corpus)('against the CRDs of Flux and Argo CD', () => {
  const namespace = 'default';
  let plane;
  let hub;

  // These kinds would change what other tests discover, so they get a control plane of their own.
  beforeAll(async () => {
    plane = await startControlPlane(() => {}, { controllers: false });
    hub = clusterTools(plane.kubeconfig);
    const files = ['flux-helmrelease', 'argocd-application'].map(
      (name) => `--filename=${join(shared.corpus, 'crds', name)}.yaml`,
    );
    await hub.kubectl(['apply', '--server-side', ...files]);
    await until('the CRDs', () => hub.kubectl(['get', 'helmreleases,applications']));
  }, 90_000);
  afterAll(() => plane?.stop());

  /** "verdict when preventedBy" for a change to each key. */
  async function forecasts(object, keys = ['git'], as = hub.client) {
    const change = ({ data }) => keys.forEach((key) => (data[key] = 'edited'));
    const { changes } = await (await open(object, as)).save(change, { dryRun: true });
    return changes.map(({ forecast: { verdict, when, preventedBy } }) =>
      [verdict, when, preventedBy].filter(Boolean).join(' '),
    );
  }

  async function application(spec, status) {
    const name = uniqueName('app');
    const destination = { server: 'https://kubernetes.default.svc' };
    await hub.apply('test', {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { namespace: 'kube-public', name },
      spec: { project: 'default', destination, ...spec },
      ...(status && { status }),
    });
    return name;
  }

  function tracked(app, home = namespace, name = uniqueName('settings')) {
    const annotations = { 'argocd.argoproj.io/tracking-id': `${app}:/ConfigMap:${home}/${name}` };
    return configMap(home, { git: '1' }, { name, annotations });
  }

  test.skipIf(!hasHelm)(
    'a chart from a Helm repository is read once connected, and fixed in its values',
    async () => {
      const served = await serveCharts();
      for (const [name, value] of Object.entries(served.env)) vi.stubEnv(name, value);
      onTestFinished(served.close);
      onTestFinished(() => vi.unstubAllEnvs());
      const git = makeRepository({ 'prod/shop.yaml': '# Production\nsize: large\n' });
      const helm = {
        releaseName: uniqueName('shop'),
        valueFiles: ['/values.yaml', '$values/prod/shop.yaml'],
      };
      const sources = [
        { repoURL: served.url, chart: 'shop', targetRevision: '1.x', helm },
        { repoURL: git.url, ref: 'values' },
      ];
      const destination = { server: 'https://kubernetes.default.svc', namespace };
      const sync = { status: 'Synced', revisions: ['1.0.0', git.first] };
      const app = await application({ sources, destination }, { sync });
      const data = { colour: 'blue', size: 'large', version: '1.0.0' };
      const manifest = { ...tracked(app, namespace, helm.releaseName), data };
      await hub.apply('argocd-controller', manifest);
      const ref = refOf(manifest);
      const env = { XDG_STATE_HOME: scratchFolder(), XDG_CACHE_HOME: scratchFolder() };
      const reading = { ...hub.client, repositories: openRepositories(git.settings.repositories, env) };

      expect(await readSourceStatus(reading, ref)).toMatchObject({
        state: 'not-connected',
        connect: [served.url],
        charts: [served.url],
      });
      await expect(readSource(reading, ref)).rejects.toThrow(`Kadastre has not read ${served.url}`);
      expect(served.requests).toEqual([]);

      await reading.repositories.connect({ url: served.url, charts: true });
      const { source, fields, drift, warnings } = await readSource(reading, ref);
      expect(source).toEqual({ tool: 'argocd', repository: served.url, revision: '1.0.0', path: 'shop' });
      expect([drift, warnings]).toEqual([[], []]);
      expect(Object.fromEntries(fields.map((field) => [field.pointer, field]))).toMatchObject({
        '/data/size': {
          repository: git.url,
          file: 'prod/shop.yaml',
          line: 2,
          valuesKey: 'size',
          commit: git.first,
        },
        '/data/colour': { file: 'shop/values.yaml', line: 1, valuesKey: 'colour', commit: undefined },
      });
      expect(await readSourceFile(reading, { ...ref, file: 'shop/values.yaml' })).toEqual({
        text: 'colour: blue\nsize: small\n',
      });

      const commit = (changed) =>
        previewCommit(reading, { objects: [{ ref, proposal: { merge: { data: changed } } }] });
      expect(await commit({ colour: 'red' })).toMatchObject({
        proof: 'exact',
        repository: git.url,
        files: [{ path: 'prod/shop.yaml', diff: expect.stringContaining('+colour: red') }],
      });
      expect(await commit({ version: 'other' })).toMatchObject({ proof: 'none', files: [] });
    },
  );

  test('a chart with no values in Git is not called Git', async () => {
    const source = { repoURL: 'https://charts.invalid', chart: 'shop', targetRevision: '1.0.0' };
    const app = await application({ source }, { sync: { status: 'Synced', revision: '1.0.0' } });
    const live = await hub.apply('argocd-controller', tracked(app));
    const user = { ...hub.client, repositories: openRepositories([], { XDG_STATE_HOME: scratchFolder() }) };
    const lookup = lookupIn(user);
    const reader = createSourceReader(user, lookup, { patienceMs: 0 });
    const { message } = await reader.read({ live, parents: await parentsOf(live, lookup) });
    expect(message).toContain('has not read its chart');
    expect(sourceWord(await readSourceStatus(user, refOf(live)))).toBe('the chart');
  });

  const healing = { syncPolicy: { automated: { selfHeal: true } } };

  test('a resume shows the fix to a second object of the Application, and the value that comes back', async () => {
    const app = await application(healing);
    const manifests = [tracked(app), tracked(app)];
    for (const manifest of manifests) {
      const copy = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(manifest) };
      Object.assign(manifest.metadata.annotations, copy);
      await hub.client.request({
        method: 'POST',
        path: ['api', 'v1', 'namespaces', namespace, 'configmaps'],
        query: { fieldManager: 'argocd-controller' },
        body: manifest,
      });
    }
    const [first, second] = manifests.map(refOf);
    const resources = [first, second].map(({ kind, name }) => ({ version: 'v1', kind, namespace, name }));
    const status = JSON.stringify({ status: { resources } });
    await hub.kubectl(['patch', 'application', app, '-n', 'kube-public', '--type=merge', '-p', status]);
    await pauseObject(hub.client, first, {});
    await hub.kubectl(['patch', 'cm', second.name, '-n', namespace, '-p', '{"data":{"git":"fix"}}']);
    expect((await previewResume(hub.client, first)).changes).toMatchObject([
      { ref: second, live: 'fix', source: '1', forecast: { verdict: 'reverted', when: 'now' } },
    ]);
  });

  const ignoring = (rule) => ({ ...healing, ignoreDifferences: [{ kind: 'ConfigMap', ...rule }] });
  const byPointer = ignoring({ jsonPointers: ['/data'] });
  const respecting = { ...healing.syncPolicy, syncOptions: ['RespectIgnoreDifferences=true'] };

  test.each([
    [/^reverted now argocd-auto-sync$/, healing],
    [/^reverted next-deploy/, {}],
    [/^stays$/, { syncPolicy: { automated: { selfHeal: true, enabled: false } } }],
    [/^reverted next-deploy/, byPointer],
    [/^stays$/, { ...byPointer, syncPolicy: respecting }],
    [/^reverted now/, ignoring({ name: 'another', jsonPointers: ['/data'] })],
    [/^unknown$/, ignoring({ jqPathExpressions: ['.data.git'] })],
  ])('Argo CD: %s with %j', async (expected, spec) => {
    const object = await hub.apply('argocd-controller', tracked(await application(spec)));
    expect((await forecasts(object))[0]).toMatch(expected);
    expect(await forecasts(object, ['new'])).toEqual(['stays']);
  });

  test.each([
    ['reverted next-deploy argocd-auto-sync', 'a'],
    ['reverted now argocd-auto-sync', 'a later commit, which changed nothing'],
  ])('an automated sync with no healing: %s at %s', async (expected, revision) => {
    const status = {
      sync: { status: 'Synced', revision },
      // As with a `sourceHydrator`, only the sync names a source.
      operationState: {
        ...failed,
        phase: 'Succeeded',
        syncResult: { revision: 'a', source: { repoURL: 'https://git.invalid/shop' } },
      },
    };
    const app = await application({ syncPolicy: { automated: {} } }, status);
    expect(await forecasts(await hub.apply('argocd-controller', tracked(app)))).toEqual([expected]);
  });

  test('the resume of an Application that was made by hand puts none of its own fields at risk', async () => {
    const metadata = { namespace: 'kube-public', name: uniqueName('app') };
    const app = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata };
    await hub.apply('kubectl', { ...app, spec: { project: 'default', destination: {}, ...healing } });
    await hub.apply('argocd-application-controller', { ...app, status: { resources: [] } });
    await pauseObject(hub.client, refOf(app), {});
    expect(await previewResume(hub.client, refOf(app))).toMatchObject({ lifts: [{}], changes: [] });
  });

  test.each([
    ['apply', 'reverted now argocd-auto-sync'],
    ['create', 'unknown'],
  ])('a client-side sync by %s: %s', async (verb, expected) => {
    const object = tracked(await application(healing));
    await hub.kubectl([verb, '--field-manager=argocd-controller', '-f', '-'], JSON.stringify(object));
    expect(await forecasts(object)).toEqual([expected]);
  });

  test("Argo CD's label counts if the Application exists, and its annotation if it names the object", async () => {
    const app = await application(healing);
    const labelled = (name) => configMap(namespace, {}, { labels: { 'app.kubernetes.io/instance': name } });
    const copy = tracked(app);
    copy.metadata.name = 'copy';
    const chains = [
      labelled(app),
      labelled('a-chart'),
      tracked(`kube-public_${app}`),
      tracked(`other_${app}`),
      copy,
    ].map(
      async (object) =>
        (await readReconcilers(hub.client, refOf(await hub.apply('test', object)))).reconcilers,
    );
    const found = (await Promise.all(chains)).map(
      ([first]) => first && `${first.ref.namespace} ${first.state}`,
    );
    expect(found).toEqual([
      'kube-public active',
      undefined,
      'kube-public active',
      'other missing',
      undefined,
    ]);
  });

  const failed = {
    operation: {},
    startedAt: '2026-01-01T00:00:00Z',
    phase: 'Failed',
    syncResult: { revision: 'a' },
  };
  test.each([
    ['reverted now argocd-auto-sync', {}, {}],
    ['stays', { requiresPruning: true }, {}],
    ['reverted next-deploy argocd-auto-sync', {}, { operationState: failed }],
  ])('an object that only the status lists: %s with %j %j', async (expected, resource, status) => {
    const object = await hub.apply('argocd-controller', configMap(namespace, { git: '1' }));
    const resources = [
      { version: 'v1', kind: 'ConfigMap', namespace, name: object.metadata.name, ...resource },
    ];
    await application(healing, { resources, sync: { status: 'Synced', revision: 'a' }, ...status });
    expect(await forecasts(object)).toEqual([expected]);
  });

  test('a Kustomization names its dependants, although its CRD is newer than the discovery', async () => {
    const labels = {
      'kustomize.toolkit.fluxcd.io/name': 'infra',
      'kustomize.toolkit.fluxcd.io/namespace': namespace,
    };
    const object = await hub.apply('kustomize-controller', configMap(namespace, { git: '1' }, { labels }));
    expect(await forecasts(object)).toEqual(['unknown']);

    await hub.kubectl([
      'apply',
      '--server-side',
      '-f',
      join(shared.corpus, 'crds', 'flux-kustomization.yaml'),
    ]);
    await until('the CRD', () => hub.kubectl(['get', 'kustomizations']));
    const kustomization = (name, dependsOn) => ({
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: { namespace, name },
      spec: { interval: '5m', prune: false, sourceRef: { kind: 'GitRepository', name: 'git' }, dependsOn },
    });
    const items = [kustomization('infra', []), kustomization('apps', [{ name: 'infra' }])];
    await hub.kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));

    expect(await forecasts(object)).toEqual(['reverted interval flux-object']);
    const { switches } = await readReconcilers(hub.client, refOf(object));
    expect(switches.map(({ effect }) => effect.includes('stalls too: default/apps.'))).toEqual([false, true]);
    expect(switches[1].reach).toBe('all that infra does, and 1 dependant');
    const stalled = expect.stringContaining('what depends on Kustomization infra stalls too: default/apps.');
    const { warnings } = await pauseObject(hub.client, refOf(object), { switch: 'flux-suspend' });
    expect(warnings).toEqual([stalled]);
  });

  const correcting = { driftDetection: { mode: 'enabled' } };
  test.each([
    ['reverted next-deploy flux-suspend', {}],
    ['reverted next-deploy flux-suspend', { driftDetection: { mode: 'warn' } }],
    ['reverted interval flux-helm-drift', correcting],
    [
      'reverted next-deploy flux-suspend',
      { driftDetection: { mode: 'enabled', ignore: [{ paths: ['/data'] }] } },
    ],
    [
      'reverted next-deploy flux-suspend',
      correcting,
      { 'helm.toolkit.fluxcd.io/driftDetection': 'disabled' },
    ],
    ['stays', { ...correcting, suspend: true }],
  ])('HelmRelease: %s with %j', async (expected, spec, marks = {}) => {
    const name = uniqueName('release');
    await hub.apply('test', {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { namespace, name },
      spec: { interval: '5m', chartRef: { kind: 'OCIRepository', name }, ...spec },
    });
    const labels = { 'helm.toolkit.fluxcd.io/name': name, 'helm.toolkit.fluxcd.io/namespace': namespace };
    const annotations = { 'meta.helm.sh/release-name': name, ...marks };
    const object = await hub.apply(
      'helm-controller',
      configMap(namespace, { git: '1' }, { labels, annotations }),
    );
    expect(await forecasts(object, ['git', 'new'])).toEqual([expected, 'stays']);
  });

  test.each([
    [correcting, ['reverted interval flux-helm-drift', 'stays']],
    [
      { upgrade: { force: true, serverSideApply: 'auto' } },
      ['reverted next-deploy flux-suspend', 'reverted next-deploy flux-suspend'],
    ],
  ])('a HelmRelease that wrote client-side, with %j', async (spec, expected) => {
    const name = uniqueName('release');
    await hub.apply('test', {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { namespace, name },
      spec: { interval: '5m', chartRef: { kind: 'OCIRepository', name }, ...spec },
    });
    const labels = { 'helm.toolkit.fluxcd.io/name': name, 'helm.toolkit.fluxcd.io/namespace': namespace };
    const object = configMap(namespace, { git: '1' }, { labels });
    await hub.kubectl(['create', '--field-manager=helm-controller', '-f', '-'], JSON.stringify(object));
    expect(await forecasts(object, ['git', 'new'])).toEqual(expected);
  });

  describe.skipIf(!hasHelm || !existsSync(join(shared.corpus ?? '', 'gitops')))('drift', () => {
    const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
    const driftOf = async (reader, ref) => {
      const { drift, warnings, absent } = await readSource(reader, ref);
      expect([warnings, absent]).toEqual([[], undefined]);
      return drift.map(({ pointer, live, source }) => ({ pointer, live, source }));
    };

    /** A project of the corpus as a repository, and what kubectl builds from one of its folders. */
    async function project(name, path) {
      const folder = join(shared.corpus, 'gitops', name);
      const files = filesIn(folder);
      const paths = await files.list('');
      const repository = makeRepository(
        Object.fromEntries(await Promise.all(paths.map(async (each) => [each, await files.read(each)]))),
      );
      const objects = documentsIn(path, await hub.kubectl(['kustomize', join(folder, path)]));
      return {
        url: repository.url,
        objects,
        reader: { ...hub.client, repositories: repository.repositories },
      };
    }

    async function expectNoDrift(reader, objects, flags) {
      const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
      await hub.kubectl(['apply', ...flags, '-f', '-'], list);
      for (const object of objects) expect(await driftOf(reader, refOf(object))).toEqual([]);
    }

    test.each([
      ['microservices-demo', 'kustomize', 35],
      ['flux-example', 'apps/production', 2],
    ])('is not found in what Flux applied of %s', async (name, path, count) => {
      const crds = ['kustomization', 'gitrepository'].map(
        (kind) => `--filename=${join(shared.corpus, 'crds', `flux-${kind}.yaml`)}`,
      );
      await hub.kubectl(['apply', '--server-side', ...crds]);
      await until('the CRDs', () => hub.kubectl(['get', 'kustomizations,gitrepositories']));
      const { url, objects, reader } = await project(name, path);
      const metadata = { namespace, name };
      await hub.apply('test', {
        apiVersion: 'source.toolkit.fluxcd.io/v1',
        kind: 'GitRepository',
        metadata,
        spec: { interval: '5m', url, ref: { branch: 'main' } },
      });
      await hub.apply('test', {
        apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
        kind: 'Kustomization',
        metadata,
        spec: { interval: '5m', prune: false, path, sourceRef: { kind: 'GitRepository', name } },
      });
      const served = objects.filter(({ kind }) => !/^(HelmRepository|HTTPRoute)$/.test(kind));
      expect(served).toHaveLength(count);
      for (const object of served) {
        if (object.kind !== 'Namespace') object.metadata.namespace ??= namespace;
        object.metadata.labels = {
          ...object.metadata.labels,
          'kustomize.toolkit.fluxcd.io/name': name,
          'kustomize.toolkit.fluxcd.io/namespace': namespace,
        };
      }
      await expectNoDrift(reader, served, ['--server-side', '--field-manager=kustomize-controller']);
    });

    test('of a client-side sync by Argo CD is only what was done by hand', async () => {
      const { url, objects, reader } = await project('microservices-demo', 'kustomize');
      const home = await hub.newNamespace();
      const app = await application({
        source: { repoURL: url, path: 'kustomize' },
        destination: { server: 'https://kubernetes.default.svc', namespace: home },
      });
      for (const object of objects) {
        const id = `${app}:${groupKindOf(object)}:${home}/${object.metadata.name}`;
        object.metadata.namespace = home;
        object.metadata.annotations = { ...object.metadata.annotations, [TRACKING_ID]: id };
      }
      await expectNoDrift(reader, objects, ['--field-manager=argocd-controller']);

      const ref = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: home, name: 'redis-cart' };
      const redis = '/spec/template/spec/containers/0';
      const byHand = [
        { op: 'add', path: '/metadata/labels/incident', value: 'open' },
        { op: 'replace', path: `${redis}/image`, value: 'redis:hotfix' },
        { op: 'remove', path: `${redis}/resources/limits/memory` },
      ];
      await hub.kubectl([
        'patch',
        'deploy',
        ref.name,
        '-n',
        home,
        '--type=json',
        '-p',
        JSON.stringify(byHand),
      ]);
      expect(await driftOf(reader, ref)).toEqual([
        { pointer: byHand[0].path, live: 'open' },
        { pointer: byHand[1].path, live: 'redis:hotfix', source: expect.stringMatching(/^redis:alpine/) },
        { pointer: byHand[2].path, source: '256Mi' },
      ]);
    });

    test("of a HelmRelease is from its release, and a resume's review warns of newer values", async () => {
      const home = await hub.newNamespace();
      const labels = { 'helm.toolkit.fluxcd.io/name': 'shop', 'helm.toolkit.fluxcd.io/namespace': home };
      const manifest = configMap(home, { colour: 'red', size: 'large' }, { labels });
      // The real Helm stands in for helm-controller, which stores a release in the same way.
      await installChart(plane.kubeconfig, home, [manifest]);
      const release = (values) => ({
        apiVersion: 'helm.toolkit.fluxcd.io/v2',
        kind: 'HelmRelease',
        metadata: { namespace: home, name: 'shop' },
        spec: { interval: '5m', chartRef: { kind: 'OCIRepository', name: 'shop' }, values },
      });
      await hub.apply('test', release());
      const ref = refOf(manifest);
      expect(await driftOf(hub.client, ref)).toEqual([]);

      await pauseObject(hub.client, ref, { switch: 'flux-suspend' });
      await hub.kubectl(['patch', 'cm', ref.name, '-n', home, '-p', '{"data":{"colour":"fix","size":null}}']);
      expect(await driftOf(hub.client, ref)).toEqual([
        { pointer: '/data/colour', live: 'fix', source: 'red' },
        { pointer: '/data/size', source: 'large' },
      ]);
      await hub.apply('test', release({ colour: 'fix' }));
      expect((await previewResume(hub.client, ref)).warnings).toContainEqual(
        expect.stringContaining('has values that revision 1 of its release lacks'),
      );
    });

    test("of a HelmRelease is committed to that object's file, and lands with its new values", async () => {
      const crds = ['kustomization', 'gitrepository'].map(
        (kind) => `--filename=${join(shared.corpus, 'crds', `flux-${kind}.yaml`)}`,
      );
      await hub.kubectl(['apply', '--server-side', ...crds]);
      await until('the CRDs', () => hub.kubectl(['get', 'kustomizations,gitrepositories']));
      const home = await hub.newNamespace();
      const marks = (tool) => ({
        [`${tool}.toolkit.fluxcd.io/name`]: 'shop',
        [`${tool}.toolkit.fluxcd.io/namespace`]: home,
      });
      const manifest = configMap(home, { colour: '{{ .Values.colour }}' }, { labels: marks('helm') });
      const { upgrade } = await installChart(plane.kubeconfig, home, [manifest]);
      await upgrade(['--set=colour=red']);
      const metadata = { namespace: home, name: 'shop' };
      const release = (colour, labels) => ({
        apiVersion: 'helm.toolkit.fluxcd.io/v2',
        kind: 'HelmRelease',
        metadata: { ...metadata, labels },
        spec: { interval: '5m', chartRef: { kind: 'OCIRepository', name: 'shop' }, values: { colour } },
      });
      const { url, git, repositories } = makeRepository({ 'apps/shop.yaml': writeYaml(release('red')) });
      git('config', 'user.name', 'Test User');
      git('config', 'user.email', 'user@example.com');
      git('remote', 'add', 'origin', makeRepository().folder);
      git('push', '--quiet', 'origin', 'main:live');
      await hub.apply('test', {
        apiVersion: 'source.toolkit.fluxcd.io/v1',
        kind: 'GitRepository',
        metadata,
        spec: { interval: '5m', url, ref: { branch: 'live' } },
      });
      await hub.apply('test', {
        apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
        kind: 'Kustomization',
        metadata,
        spec: {
          interval: '5m',
          path: './apps',
          prune: false,
          sourceRef: { kind: 'GitRepository', name: 'shop' },
        },
      });
      await hub.apply('kustomize-controller', release('red', marks('kustomize')));
      const [user, ref] = [{ ...hub.client, repositories }, refOf(manifest)];
      await pauseObject(user, ref, { switch: 'flux-suspend' });
      await hub.kubectl(['patch', 'cm', ref.name, '-n', home, '-p', '{"data":{"colour":"green"}}']);

      const newcomer = {
        ...hub.client,
        repositories: openRepositories([], { XDG_STATE_HOME: scratchFolder() }),
      };
      expect(await readSourceStatus(newcomer, ref)).toMatchObject({ state: 'readable', connect: [url] });
      expect((await readSourceStatus(user, ref)).connect).toBeUndefined();
      expect((await previewCommit(newcomer, { objects: [{ ref }] })).valuesAdvice).toContain(
        'HelmRelease shop',
      );

      const delivery = await deliverCommit(user, { objects: [{ ref }], push: true, untilLanded: true });
      expect(delivery).toMatchObject({ proof: 'exact', pushed: true, untilLanded: true });
      expect(git('show', `${delivery.branch}:apps/shop.yaml`)).toBe(writeYaml(release('green')).trim());
      const land = async () => (await landObject(user, refOf(release()))).landing.state;
      expect(await land()).toBe('waiting');
      await hub.apply('kustomize-controller', release('green', marks('kustomize')));
      expect(await land()).toBe('landed');
    });
  });

  test("an add-on's compressed copy shows what its file sets", async () => {
    await hub.installCrd({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'addons.k3s.cattle.io' },
      spec: {
        group: 'k3s.cattle.io',
        scope: 'Namespaced',
        names: { kind: 'Addon', plural: 'addons' },
        // A stand-in, at a version that the object's marks do not name.
        versions: [
          { name: 'v2', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } },
        ],
      },
    });
    await hub.apply('test', {
      apiVersion: 'k3s.cattle.io/v2',
      kind: 'Addon',
      metadata: { namespace, name: 'dns' },
    });
    const marks = {
      'owner-gvk': 'k3s.cattle.io/v1, Kind=Addon',
      'owner-name': 'dns',
      'owner-namespace': namespace,
      applied: gzipSync('{"data":{"git":"1"}}').toString('base64'),
    };
    const annotations = Object.fromEntries(
      Object.entries(marks).map(([key, value]) => [`objectset.rio.cattle.io/${key}`, value]),
    );
    const object = configMap(namespace, { git: '1' }, { annotations });
    await hub.kubectl(['create', '--field-manager=deploy@node', '-f', '-'], JSON.stringify(object));
    expect(await forecasts(object, ['git', 'new'])).toEqual(['reverted next-deploy', 'stays']);
  });

  test('an Application in a management cluster is found once the config file names it', async () => {
    const [own, other] = await Promise.all(
      [shared.kubeconfig, plane.kubeconfig].map(async (file) => JSON.parse(await readFile(file, 'utf8'))),
    );
    own.clusters.push({ ...other.clusters[0], name: 'hub' });
    own.users.push({ ...other.users[0], name: 'hub' });
    own.contexts.push({ name: 'hub', context: { cluster: 'hub', user: 'hub' } });
    const kubeconfig = `${plane.kubeconfig}.both`;
    await writeFile(kubeconfig, JSON.stringify(own), { mode: 0o600 });
    const managedBy = (managementContext) =>
      openContexts({
        kubeconfig,
        settings: { contexts: { [own['current-context']]: { managementContext } } },
      }).client();

    const home = await shared.newNamespace();
    const deployed = async (spec) =>
      shared.apply('argocd-controller', tracked(await application(spec), home));
    const remote = await deployed({ ...healing, destination: { name: 'workload' } });
    expect(await forecasts(remote, ['git'], managedBy('hub'))).toEqual(['reverted now argocd-auto-sync']);
    expect(await forecasts(await deployed(healing), ['git'], managedBy('hub'))).toEqual(['unknown']);
    expect(await forecasts(remote, ['new'], shared.client)).toEqual(['unknown']);
    const message = async (as) => (await readReconcilers(as, refOf(remote))).reconcilers[0].message;
    expect(await message(shared.client)).toContain('managed from elsewhere');
    expect(await message(managedBy('typo'))).toContain('"typo"');

    const paused = await pauseObject(managedBy('hub'), refOf(remote), {});
    expect(paused.switches[0]).toMatchObject({
      id: 'argocd-auto-sync',
      context: 'hub',
      pause: { state: 'paused' },
    });
    const resumed = await resumeObject(managedBy('hub'), refOf(remote), {});
    expect(resumed.switches[0].pause).toBeUndefined();
  });

  describe('as applications', () => {
    const patch = (object, body, ...flags) =>
      hub.kubectl([
        'patch',
        object.kind,
        object.name,
        '-n',
        object.namespace,
        '--type=merge',
        '-p',
        JSON.stringify(body),
        ...flags,
      ]);

    test('an Application is listed where it deploys, and a refresh is pending until its mark is removed', async () => {
      const home = await hub.newNamespace();
      const source = { repoURL: 'https://user:token@git.invalid/ops/fleet.git', path: 'shop' };
      const resources = [{ version: 'v1', kind: 'ConfigMap', namespace: home, name: 'flags' }];
      const status = {
        sync: { status: 'Synced', revision: 'abc' },
        health: { status: 'Healthy' },
        resources,
      };
      const name = await application({ source, ...healing }, status);
      await hub.apply('argocd-controller', tracked(name, home, 'flags'));
      const [{ ref, ...row }, ...others] = (await listApplications(hub.client, { namespace: home }))
        .applications;
      expect([ref.name, others]).toEqual([name, []]);
      expect(row).toMatchObject({
        state: 'healthy',
        source: 'ops/fleet · shop',
        revision: 'abc',
        counts: { healthy: 1 },
      });

      await (
        await open(tracked(name, home, 'flags'), hub.client)
      ).save(({ data }) => (data.git = 'fix'), { take: 'all' });
      await expect(reconcileNow(hub.client, ref, {})).rejects.toThrow(/1 change (will|may) be reverted/);

      // With automated sync off, a refresh writes nothing, so it needs no review.
      await pauseObject(hub.client, ref, { switch: 'argocd-auto-sync' });
      await reconcileNow(hub.client, ref, {});
      const run = async () => (await readApplication(hub.client, ref)).run;
      expect(await run()).toMatchObject({ applies: 'never', pending: true });
      await patch(ref, { metadata: { annotations: { 'argocd.argoproj.io/refresh': null } } });
      expect(await run()).toMatchObject({ pending: false });

      await patch(ref, { status: { sync: { status: 'OutOfSync', revision: 'def' } } });
      const behind = await readApplication(hub.client, ref);
      expect([behind.state, behind.label, behind.revision]).toEqual(['warning', 'Out of sync', undefined]);
      await pauseObject(hub.client, ref, { switch: 'argocd-skip' });
      await expect(reconcileNow(hub.client, ref, {})).rejects.toThrow('is paused');
    });

    test.skipIf(!hasHelm)(
      "a HelmRelease takes its release's place, and still fails while suspended",
      async () => {
        const home = await hub.newNamespace();
        await installChart(plane.kubeconfig, home, [configMap(home, {})]);
        const kinds = async () =>
          (await listApplications(hub.client, { namespace: home })).applications.map(
            ({ ref, counts }) => `${ref.kind} ${counts.healthy}`,
          );
        expect(await kinds()).toEqual(['Helm release 1']);
        const ref = refOf(
          await hub.apply('test', {
            apiVersion: 'helm.toolkit.fluxcd.io/v2',
            kind: 'HelmRelease',
            metadata: { namespace: home, name: 'flux-shop' },
            spec: { interval: '5m', releaseName: 'shop', chartRef: { kind: 'OCIRepository', name: 'shop' } },
          }),
        );
        expect(await kinds()).toEqual(['HelmRelease 1']);

        await reconcileNow(hub.client, ref, {});
        expect((await readApplication(hub.client, ref)).run).toMatchObject({
          applies: 'if-changed',
          pending: true,
        });
        const { metadata } = JSON.parse(await hub.kubectl(['get', 'hr/flux-shop', '-n', home, '-ojson']));
        const failed = { type: 'Ready', status: 'False', reason: 'UpgradeFailed', message: 'Timed out.' };
        const status = {
          lastHandledReconcileAt: metadata.annotations['reconcile.fluxcd.io/requestedAt'],
          conditions: [{ ...failed, lastTransitionTime: metadata.creationTimestamp }],
        };
        await patch(ref, { status }, '--subresource=status');
        await pauseObject(hub.client, ref, {});
        expect(await readApplication(hub.client, ref)).toMatchObject({
          state: 'failing',
          message: 'Timed out.',
          paused: true,
          run: { pending: false, refusal: expect.stringContaining('is paused') },
        });
      },
    );
  });
});
