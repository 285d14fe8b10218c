import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { documentsIn } from '#core/source/manifests.ts';
import { inScratchFolder } from '#server/render/scratch.ts';
import { binary, hasProgram } from '#test/binaries.ts';
import { filesFrom, lookupAmong, programs } from '#test/source.ts';
import { applicationRecipe } from './recipe.ts';

const [OLD, NEW] = ['a'.repeat(40), 'b'.repeat(40)];
const repoURL = 'https://git.example/fleet';
const TRACKING_ID = 'argocd.argoproj.io/tracking-id';

const application = (spec, status = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'shop', namespace: 'argocd' },
  spec: { destination: { namespace: 'prod' }, ...spec },
  status,
});
const from = (source, status) => application({ source: { repoURL, path: 'app', ...source } }, status);

const manifest = (name, more = {}) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, ...more });
const namesOf = (objects) => objects.map(({ metadata }) => metadata.name);

async function render(reconciler, contents, cluster = []) {
  const recipe = await applicationRecipe(reconciler, lookupAmong(cluster));
  return recipe.render({ reconciler, programs, filesOf: ({ url }) => filesFrom(contents[url] ?? contents) });
}

describe('a directory', () => {
  const contents = {
    'app/a.yaml': manifest('a'),
    'app/b.json': manifest('b'),
    'app/values.yaml': 'replicas: 2',
    'app/template.yaml': '{{ broken',
    'app/skipped.yaml': `# +argocd:skip-file-rendering\n${manifest('skipped')}`,
    'app/deep/er/c.yml': manifest('c'),
  };

  it.each([
    [undefined, ['a', 'b']],
    [{ recurse: true }, ['a', 'b', 'c']],
    [{ recurse: true, include: '*.yml' }, ['c']],
    [{ recurse: true, exclude: '{deep/*,a.yaml}' }, ['b']],
  ])('gives its manifests with %j', async (directory, names) => {
    expect(namesOf(await render(from({ directory }), contents))).toEqual(names);
  });

  it('puts only namespaced objects into the destination, and tracks all but definitions', async () => {
    const objects = await render(from({}), {
      'app/a.yaml': manifest('a'),
      'app/b.yaml': manifest('b', { metadata: { name: 'b', namespace: 'own' } }),
      'app/c.yaml': manifest('c', { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' }),
      'app/d.yaml': manifest('d', { kind: 'CustomResourceDefinition' }),
    });
    expect(objects.map(({ metadata }) => [metadata.namespace, metadata.annotations?.[TRACKING_ID]])).toEqual([
      ['prod', 'shop:/ConfigMap:prod/a'],
      ['own', 'shop:/ConfigMap:own/b'],
      [undefined, 'shop:rbac.authorization.k8s.io/ClusterRole:prod/c'],
      [undefined, undefined],
    ]);
  });

  it('tracks by label where the settings or the live objects do', async () => {
    const app = from({}, { resources: [{ kind: 'ConfigMap', namespace: 'prod', name: 'a' }] });
    const live = {
      kind: 'ConfigMap',
      metadata: { name: 'a', namespace: 'prod', labels: { 'app.kubernetes.io/instance': 'shop' } },
    };
    expect((await render(app, contents, [live]))[0].metadata).toEqual(live.metadata);

    const data = {
      'application.resourceTrackingMethod': 'annotation+label',
      'application.instanceLabelKey': 'own/key',
    };
    const [{ metadata }] = await render(app, contents, [
      { kind: 'ConfigMap', metadata: { name: 'argocd-cm', namespace: 'argocd' }, data },
    ]);
    expect(metadata).toMatchObject({
      labels: { 'own/key': 'shop' },
      annotations: { [TRACKING_ID]: 'shop:/ConfigMap:prod/a' },
    });
  });
});

it('takes an object from the last of several sources, each at its own commit', async () => {
  const other = 'https://git.example/other';
  const app = application(
    {
      sources: [
        { repoURL: other, ref: 'values' },
        { repoURL, path: 'app', targetRevision: 'main' },
        { repoURL: other, path: '.', targetRevision: 'HEAD' },
      ],
    },
    {
      sync: { status: 'OutOfSync', revisions: [OLD, NEW, OLD] },
      history: [{ revisions: [NEW, NEW, NEW] }, { revisions: [OLD, OLD, OLD] }],
    },
  );
  const { repositories, path } = await applicationRecipe(app, lookupAmong([]));
  expect([path, repositories[0]]).toEqual(['app', { url: repoURL, ref: 'main', applied: OLD, next: NEW }]);
  const objects = await render(app, {
    [repoURL]: { 'app/a.yaml': manifest('a', { data: { from: 'first' } }), 'app/b.yaml': manifest('b') },
    [other]: { 'a.yaml': manifest('a', { data: { from: 'last' } }) },
  });
  expect(objects).toMatchObject([{ data: { from: 'last' } }, { metadata: { name: 'b' } }]);
});

describe.skipIf(!hasProgram('kustomize'))('a Kustomize source', () => {
  const containers = ['a', 'b', 'c', 'host:5000/d', 'e'].map((name, index) => ({
    name: `c${index}`,
    image: `${name}:1`,
  }));
  const contents = {
    'app/kustomization.yaml':
      "resources: [web.yaml]\nnamePrefix: old-\nimages: [{ name: a, newName: mirror/a, newTag: '2' }, { name: b, newName: mirror/b }]\nreplicas: [{ name: web, count: 2 }]",
    'app/web.yaml': manifest('web', {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      spec: { template: { spec: { containers } } },
    }),
    'debug/kustomization.yaml':
      'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations: { debug: "on" }',
  };

  it.each([
    [{}, []],
    [
      { labelWithoutSelector: true, labelIncludeTemplates: true },
      ['--without-selector', '--include-templates'],
    ],
  ])(
    'equals the build after the `kustomize edit` commands that Argo CD runs, with %j',
    async (options, labelFlags) => {
      const images = ['a=*:3', 'b:4', 'c=other/c@sha256:abc', 'host:5000/d:5', 'e=host:5000/e'];
      const kustomize = {
        ...options,
        namePrefix: 'new-',
        nameSuffix: '-z',
        namespace: 'own',
        images,
        replicas: [{ name: 'web', count: '5' }],
        commonLabels: { app: '$ARGOCD_APP_NAME' },
        commonAnnotations: { note: '$KEPT' },
        components: ['../debug'],
      };
      const edits = [
        ['set', 'nameprefix', '--', 'new-'],
        ['set', 'namesuffix', '--', '-z'],
        ['set', 'image', ...images],
        ['set', 'replicas', 'web=5'],
        ['add', 'label', ...labelFlags, 'app:shop'],
        ['add', 'annotation', 'note:$KEPT'],
        ['set', 'namespace', 'own'],
        ['add', 'component', '../debug'],
      ];
      const [expected] = await inScratchFolder(new Map(Object.entries(contents)), async (root) => {
        const run = (args) => promisify(execFile)(binary('kustomize'), args, { cwd: join(root, 'app') });
        for (const edit of edits) await run(['edit', ...edit]);
        return documentsIn('output', (await run(['build'])).stdout);
      });
      expected.metadata.annotations[TRACKING_ID] = 'shop:apps/Deployment:own/new-web-z';
      expect(await render(from({ kustomize }), contents)).toEqual([expected]);
    },
  );

  it('takes overrides from its .argocd-source files, but no other path', async () => {
    const patches = [
      { target: { kind: 'Deployment' }, patch: '- { op: add, path: /spec/paused, value: true }' },
    ];
    const objects = await render(from({ kustomize: { namePrefix: 'spec-', nameSuffix: '-spec', patches } }), {
      ...contents,
      'app/.argocd-source.yaml': 'path: other\nkustomize: { namePrefix: all-, nameSuffix: -all }',
      'app/.argocd-source-shop.yaml': 'kustomize: { nameSuffix: -shop }',
      'app/.argocd-source-other.yaml': 'kustomize: { nameSuffix: -other }',
    });
    expect(objects).toMatchObject([{ metadata: { name: 'all-web-shop' }, spec: { paused: true } }]);
  });
});

it.each([
  [{ repoURL: 'oci://registry.example/app' }, {}, 'an OCI image'],
  [{ repoURL: 'registry.example/charts', chart: 'shop' }, {}, 'the chart shop from an OCI registry'],
  [{ repoURL: 's3://charts', chart: 'shop' }, {}, 'not plain HTTPS or HTTP'],
  [{ repoURL: 'https://charts.example', chart: 'shop', targetRevision: '1.x' }, {}, 'which version'],
  [{ plugin: {} }, {}, 'a plugin'],
  [{}, { 'app/.argocd-source.yaml': 'plugin: { name: cue }' }, 'a plugin'],
  [{}, { 'app/main.jsonnet': '{}' }, 'app/main.jsonnet is Jsonnet'],
  [
    {},
    { 'app/s.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {}\ndata: *hunter2' },
    /^app\/s\.yaml:4 is not valid YAML\. Correct it in Git\.$/,
  ],
  [{ path: '../other' }, {}, 'leads outside the repository'],
  [{}, {}, 'has no folder app'],
  [
    { kustomize: { images: ['a:$ARGOCD_APP_REVISION'] } },
    { 'app/kustomization.yaml': '' },
    'uses $ARGOCD_APP_REVISION',
  ],
])('says why it cannot render %j with %j', async (source, contents, message) => {
  await expect(render(from(source), contents)).rejects.toThrow(message);
});
