import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { fromPointer, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import { applicationRecipe } from '#core/reconcilers/argocd/recipe.ts';
import { kustomizationRecipe } from '#core/reconcilers/flux/kustomization-recipe.ts';
import { hasProgram } from '#test/binaries.ts';
import { filesFrom, filesIn, lookupAmong, programs } from '#test/source.ts';
import { withEdits } from './files.ts';
import { documentsIn } from './manifests.ts';
import { withoutHash } from './shadows.ts';
import { renderSource } from './trace.ts';

const URL = 'https://git.example/ops/fleet';
const lookup = lookupAmong([
  { kind: 'GitRepository', metadata: { name: 'fleet', namespace: 'flux' }, spec: { url: URL } },
]);

const kustomization = (spec) => ({
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
  metadata: { name: 'apps', namespace: 'flux' },
  spec: { sourceRef: { kind: 'GitRepository', name: 'fleet' }, ...spec },
});

const nameOf = ({ kind, metadata }) => `${kind}/${withoutHash(metadata.name)}`;
const textOf = async (files, file) => Buffer.from(await files.read(file)).toString();

const scalarsIn = (value, steps = []) =>
  typeof value === 'object'
    ? Object.entries(value ?? {}).flatMap(([key, child]) => scalarsIn(child, [...steps, key]))
    : [toPointer(steps)];

async function traced(files, reconciler, recipeOf = kustomizationRecipe) {
  const recipe = await recipeOf(reconciler, lookup);
  let builds = 0;
  const counted = { ...programs, kustomize: (...input) => ((builds += 1), programs.kustomize(...input)) };
  const rendered = await renderSource(recipe, { reconciler, filesOf: () => files, programs: counted });
  const origins = await rendered.origins();
  const fields = rendered.objects.flatMap((object, index) =>
    scalarsIn(object)
      // Flux's own labels are not from the source.
      .filter((pointer) => !pointer.startsWith('/metadata/labels/kustomize.toolkit'))
      .map((pointer) => ({ object, pointer, origin: origins[index].get(pointer) })),
  );

  /** The file and the text of the line, or the reconciler's field. */
  async function at(name, pointer) {
    const field = fields.find((each) => nameOf(each.object) === name && each.pointer === pointer);
    if (!field) throw new Error(`${name} has no ${pointer}`);
    const { file, line, reconciler: inSpec, innerLine } = field.origin ?? {};
    if (!file) return innerLine ? `${inSpec}:${innerLine}` : inSpec;
    return `${file} ${(await textOf(files, file)).split('\n')[line - 1].trim()}`;
  }

  /** Edits the traced text and builds, with no marks. Where the edit breaks the build, nothing is learnt. */
  async function judge({ object, pointer, origin: { file, line, span } }) {
    const text = await textOf(files, file);
    const [before, old] = [text.slice(0, span.start), text.slice(span.start, span.end)];
    if (before.split('\n').length !== line) return 'wrong';
    const changed = { true: 'false', false: 'true' }[old] ?? old.replace(/["']?$/, '1$&');
    const edited = withEdits(files, new Map([[file, before + changed + text.slice(span.end)]]));
    const objects = await recipe
      .render({ reconciler, filesOf: () => edited, programs })
      .catch(() => undefined);
    if (!objects) return 'broken';
    const steps = fromPointer(pointer);
    const same = objects.find((each) => nameOf(each) === nameOf(object));
    if (!same) return /^\/(kind|metadata\/name)$/.test(pointer) ? 'right' : 'broken';
    if (valueAtSteps(same, steps) !== valueAtSteps(object, steps)) return 'right';
    // When an item gets a new key, a patch that has the old key adds an item in its place.
    const list = valueAtSteps(same, steps.slice(0, -2));
    const renamed = Array.isArray(list) && list.find((item) => String(item[steps.at(-1)]) === changed);
    return renamed ? 'right' : 'wrong';
  }

  /** The verdicts on a seeded sample of the fields that have a line. */
  async function sample(size) {
    const left = fields.filter(({ origin }) => origin?.file);
    const verdicts = { right: [], wrong: [], broken: [] };
    for (let [count, seed] = [0, 17]; count < size && left.length > 0; count++) {
      seed = (seed * 48_271) % 2_147_483_647;
      const [field] = left.splice(seed % left.length, 1);
      verdicts[await judge(field)].push(`${nameOf(field.object)} ${field.pointer}`);
    }
    return verdicts;
  }

  const missed = fields
    .filter(({ origin }) => !origin)
    .map((each) => `${nameOf(each.object)} ${each.pointer}`);
  return { at, builds, sample, missed, fields, share: 1 - missed.length / fields.length };
}

const SAMPLE = Number(process.env.KADASTRE_TRACE_SAMPLE ?? 6);

async function prove(source) {
  const { right, wrong, broken } = await source.sample(SAMPLE);
  expect(source.share, source.missed.join('\n')).toBeGreaterThanOrEqual(0.95);
  expect(source.builds).toBe(2);
  expect(wrong).toEqual([]);
  expect(right.length).toBeGreaterThan(broken.length);
}

const SHOP = {
  'base/kustomization.yaml': `
namespace: shop
resources: [web.yaml, rest.yaml]
configMapGenerator:
  - name: settings
    literals:
      - MODE=fast
      - GREETING="hello there"
    envs: [settings.env]
    files: [app.yaml=embedded.yaml]
secretGenerator:
  - name: token
    literals:
      - TOKEN=${'long'.repeat(20)}
`,
  'base/settings.env': '# Limits\r\nLOW=1\r\n\r\nHIGH=9\r\n',
  'base/embedded.yaml': 'apiVersion: v1\nkind: Config\nlevel: 3\n',
  'base/web.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: &labels
    app: web
    tier: front
spec:
  replicas: 2
  paused: false
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      priorityClassName: high
      schedulerName: default
      containers:
        - name: app
          image: shop/web:1.0
          args:
            - --port
            - '8080'
          ports:
            - containerPort: 8080
              name: http
          envFrom:
            - configMapRef:
                name: settings
          env:
            - name: LEVEL
              value: info
            - name: OLD
              value: gone
            - name: HOST
              value: db
          resources:
            requests: &small
              cpu: 100m
              memory: 64Mi
            limits:
              memory: 128Mi
              <<: *small
        - name: proxy
          image: envoy
        - name: cache
          image: redis:7
        - name: log
          image: fluent:2
`,
  'base/rest.yaml': `
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
---
apiVersion: v1
kind: Service
metadata:
  name: db
  annotations:
    host: db
spec:
  ports:
    - port: 5432
      name: sql
      targetPort: 5432
`.replaceAll('\n', '\r\n'),
  'debug/kustomization.yaml': `
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      labelSelector: tier=front
    patch: |-
      - op: test
        path: /spec/template/spec/containers/0/args/0
        value: --port
      - op: replace
        path: /spec/paused
        value: false # again
      - op: replace
        path: /spec/template/spec/schedulerName
        value: default
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --debug
`.replaceAll('\n', '\r\n'),
  'prod/kustomization.yaml': `
namespace: shop
namePrefix: prod-
resources: [../base]
components: [../debug]
labels:
  - includeSelectors: true
    pairs:
      app: web
replicas:
  - name: web
    count: 2
images:
  - name: shop/web
    newTag: '1.0'
  - name: envoy
    newName: mirror/envoy
  - name: redis
    newName: mirror/redis
patches:
  - path: web.yaml
  - patch: |
      apiVersion: v1
      kind: Service
      metadata:
        name: db
        namespace: shop
      spec:
        ports:
          - port: 5432
            name: sql
replacements:
  - source: { kind: Service, fieldPath: metadata.annotations.host }
    targets:
      - select: { kind: Deployment }
        fieldPaths: ['spec.template.spec.containers.[name=app].env.[name=HOST].value']
`,
  'prod/web.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  template:
    spec:
      priorityClassName: high
      containers:
        - name: app
          env:
            - name: LEVEL
              value: info
            - name: OLD
              $patch: delete
            - name: NEW
              value: added
`,
};

const POD = '/spec/template/spec';
const APP = `${POD}/containers/0`;

describe.skipIf(!hasProgram('kustomize'))('tracing', () => {
  const lazily = (make, made?) => () => (made ??= make());
  const shop = lazily(() => traced(filesFrom(SHOP), kustomization({ path: 'prod' })));

  // Most overrides repeat the base's value, so that only a mark can tell them apart.
  test.each([
    ['/kind', 'base/web.yaml kind: Deployment'],
    ['/metadata/name', 'base/web.yaml name: web'],
    ['/metadata/namespace', 'prod/kustomization.yaml namespace: shop'],
    ['/metadata/labels/tier', 'base/web.yaml tier: front'],
    ['/spec/selector/matchLabels/app', 'prod/kustomization.yaml app: web'],
    ['/spec/selector/matchLabels/tier', 'base/web.yaml tier: front'],
    ['/spec/replicas', 'prod/kustomization.yaml count: 2'],
    ['/spec/paused', 'debug/kustomization.yaml value: false # again'],
    [`${POD}/automountServiceAccountToken`, 'base/web.yaml automountServiceAccountToken: false'],
    [`${POD}/serviceAccountName`, 'base/web.yaml serviceAccountName: web'],
    [`${POD}/priorityClassName`, 'prod/web.yaml priorityClassName: high'],
    [`${POD}/schedulerName`, 'debug/kustomization.yaml value: default'],
    [`${APP}/name`, 'base/web.yaml - name: app'],
    [`${APP}/image`, "prod/kustomization.yaml newTag: '1.0'"],
    [`${POD}/containers/1/image`, 'prod/kustomization.yaml newName: mirror/envoy'],
    [`${POD}/containers/2/image`, 'base/web.yaml image: redis:7'],
    [`${APP}/args/2`, 'debug/kustomization.yaml value: --debug'],
    [`${APP}/ports/0/containerPort`, 'base/web.yaml - containerPort: 8080'],
    [`${APP}/envFrom/0/configMapRef/name`, 'base/web.yaml name: settings'],
    [`${APP}/env/0/name`, 'base/web.yaml - name: LEVEL'],
    [`${APP}/env/0/value`, 'prod/web.yaml value: info'],
    [`${APP}/env/1/name`, 'prod/web.yaml - name: NEW'],
    [`${APP}/env/2/value`, 'base/rest.yaml host: db'],
    [`${APP}/resources/limits/cpu`, 'base/web.yaml cpu: 100m'],
    [`${APP}/resources/limits/memory`, 'base/web.yaml memory: 128Mi'],
  ])("a Deployment's %s is from %s", async (pointer, expected) => {
    expect(await (await shop()).at('Deployment/prod-web', pointer)).toBe(expected);
  });

  test.each([
    ['Service/prod-db', '/spec/ports/0/port', 'base/rest.yaml - port: 5432'],
    ['Service/prod-db', '/spec/ports/0/name', 'prod/kustomization.yaml name: sql'],
    ['ConfigMap/prod-settings', '/metadata/name', 'base/kustomization.yaml - name: settings'],
    ['ConfigMap/prod-settings', '/data/GREETING', 'base/kustomization.yaml - GREETING="hello there"'],
    ['ConfigMap/prod-settings', '/data/HIGH', 'base/settings.env HIGH=9'],
    ['ConfigMap/prod-settings', '/data/app.yaml', 'base/embedded.yaml apiVersion: v1'],
    ['Secret/prod-token', '/data/TOKEN', `base/kustomization.yaml - TOKEN=${'long'.repeat(20)}`],
  ])('%s has its %s from its line', async (name, pointer, expected) => {
    expect(await (await shop()).at(name, pointer)).toBe(expected);
  });

  test('one marked build finds all that is written, and editing a line changes its field', async () => {
    const source = await shop();
    expect(source.builds).toBe(2);
    expect(source.missed.toSorted()).toEqual([
      'ConfigMap/prod-settings /apiVersion',
      'ConfigMap/prod-settings /kind',
      // A patch tests it, and an item of a list has no room for a shadow.
      `Deployment/prod-web ${APP}/args/0`,
      'Secret/prod-token /apiVersion',
      'Secret/prod-token /kind',
      'Secret/prod-token /type',
    ]);
    const { right, wrong, broken } = await source.sample(SAMPLE);
    expect(wrong).toEqual([]);
    expect(right.length).toBeGreaterThan(broken.length);
  }, 600_000);

  test('two objects from one base each have their own overrides', async () => {
    const { at } = await traced(
      filesFrom({
        ...SHOP,
        'a/kustomization.yaml': 'resources: [../base]\nnameSuffix: -a\nreplicas:\n- name: web\n  count: 2\n',
        'b/kustomization.yaml': 'resources: [../base]\nnameSuffix: -b\n',
        'both/kustomization.yaml': 'resources: [../a, ../b]\n',
      }),
      kustomization({ path: 'both' }),
    );
    expect(await at('Deployment/web-a', '/spec/replicas')).toBe('a/kustomization.yaml count: 2');
    expect(await at('Deployment/web-b', '/spec/replicas')).toBe('base/web.yaml replicas: 2');
  });

  test("a Kustomization's own settings and variables are origins", async () => {
    const web = SHOP['base/web.yaml']
      .replace('replicas: 2', 'replicas: ${COUNT}')
      .replace('value: info', 'value: ${LEVEL:=info}')
      .replace('fluent:2', 'fluent:${TAG}');
    const { at, builds } = await traced(
      filesFrom({ ...SHOP, 'base/web.yaml': web }),
      kustomization({
        path: 'base',
        targetNamespace: 'shop',
        commonMetadata: { labels: { app: 'web' } },
        images: [{ name: 'redis', newTag: '7' }],
        patches: [
          { target: { kind: 'Deployment' }, patch: '- op: add\n  path: /spec/paused\n  value: false\n' },
        ],
        postBuild: { substitute: { COUNT: '3', TAG: 'v2' } },
      }),
    );
    const of = (pointer) => at('Deployment/web', pointer);
    expect(await of('/metadata/namespace')).toBe('/spec/targetNamespace');
    expect(await of('/metadata/labels/app')).toBe('/spec/commonMetadata/labels/app');
    expect(await of(`${POD}/containers/2/image`)).toBe('/spec/images/0/newTag');
    expect(await of('/spec/paused')).toBe('/spec/patches/0/patch:3');
    expect(await of('/spec/replicas')).toBe('/spec/postBuild/substitute/COUNT');
    expect(await of(`${POD}/containers/3/image`)).toBe('/spec/postBuild/substitute/TAG');
    expect(await of(`${APP}/env/0/value`)).toBe('base/web.yaml value: ${LEVEL:=info}');
    expect(builds).toBe(2);
  });

  test("an Application's settings are origins", async () => {
    const kustomize = { images: ['redis:7'], replicas: [{ name: 'web', count: '2' }] };
    const application = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'shop', namespace: 'argocd' },
      spec: { source: { repoURL: URL, path: 'base', kustomize }, destination: { namespace: 'shop' } },
    };
    const { at } = await traced(filesFrom(SHOP), application, applicationRecipe);
    const of = (pointer) => at('Deployment/web', pointer);
    expect(await of('/spec/replicas')).toBe('/spec/source/kustomize/replicas/0/count');
    expect(await of(`${POD}/containers/2/image`)).toBe('/spec/source/kustomize/images/0');
    expect(await of('/metadata/namespace')).toBe('base/kustomization.yaml namespace: shop');
  });

  test('a name that a replacement overwrites gets no line', async () => {
    const replacements = `
resources: [../base]
replacements:
  - source: { kind: ServiceAccount, fieldPath: metadata.name }
    targets:
      - select: { kind: Deployment }
        fieldPaths: [spec.template.spec.serviceAccountName]
`;
    const files = filesFrom({ ...SHOP, 'prod/kustomization.yaml': replacements });
    const { at } = await traced(files, kustomization({ path: 'prod' }));
    expect(await at('Deployment/web', `${POD}/serviceAccountName`)).toBeUndefined();
  });

  const corpus = process.env.KADASTRE_CORPUS;
  test.skipIf(!corpus).each([
    ['microservices-demo/kustomize', 'base'],
    ['microservices-demo/kustomize', 'tests/spanner-with-all-components'],
    ['microservices-demo/kustomize', 'tests/memorystore-with-all-components'],
    ['microservices-demo/kustomize', 'tests/service-mesh-istio-with-all-components'],
    ['flux-example', 'apps/production'],
    ['flux-example', 'apps/staging'],
    ['flux-example', 'infrastructure/controllers'],
    ['flux-example', 'infrastructure/configs'],
  ])('names the right line in %s, %s', { timeout: 600_000 }, async (repository, path) => {
    await prove(await traced(filesIn(join(corpus, 'gitops', repository)), kustomization({ path })));
  });
});

test('where a mark fails the render, the other values still get their lines', async () => {
  const lines = ['kind: Settings', 'a: one', 'b: two', 'c: three', 'd: four'];
  const recipe = {
    async render({ filesOf }) {
      const [object] = documentsIn('settings.yaml', await filesOf({ url: URL }).read('settings.yaml'));
      if (object.c !== 'three') throw new Failure('invalid', 'c must be three');
      return [object];
    },
  };
  const files = filesFrom({ 'settings.yaml': lines.join('\n') });
  const rendered = await renderSource(recipe, { reconciler: {}, filesOf: () => files, programs });
  const [origins] = await rendered.origins();
  const found = Object.fromEntries([...origins].map(([pointer, { line }]) => [pointer, line]));
  expect(found).toEqual({ '/kind': 1, '/a': 2, '/b': 3, '/d': 5 });
});

test('a trace is tried again after its program was unavailable', async () => {
  let renders = 0;
  const recipe = {
    async render({ filesOf }) {
      if (++renders === 2) throw new Failure('unavailable', 'kustomize did not finish in 60 s.');
      return documentsIn('a.yaml', await filesOf({ url: URL }).read('a.yaml'));
    },
  };
  const files = filesFrom({ 'a.yaml': 'kind: Settings\na: one' });
  const { origins } = await renderSource(recipe, { reconciler: {}, filesOf: () => files, programs });
  await expect(origins()).rejects.toThrow('did not finish');
  expect((await origins())[0].get('/a').line).toBe(2);
  await origins();
  expect(renders).toBe(3);
});
