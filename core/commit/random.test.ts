import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { equal } from '#core/json/value.ts';
import { documentsIn } from '#core/source/manifests.ts';
import { baseNameOf, folderOf } from '#core/source/paths.ts';
import { hasProgram } from '#test/binaries.ts';
import { fixOf, fluxKustomization, openSource, shortName, withJudges } from '#test/placing.ts';
import { randomEdit, seededChoices } from '#test/random-edits.ts';
import { filesFrom, filesIn } from '#test/source.ts';

/** For each source. */
const HOTFIXES = Number(process.env.KADASTRE_HOTFIXES ?? 4);
const corpus = process.env.KADASTRE_CORPUS;

const workload = (name) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name} # see the runbook
spec:
  selector: { matchLabels: &labels { app: ${name} } }
  template:
    metadata: { labels: *labels }
    spec:
      containers:
      - name: app
        image: "shop/${name}:1.0"
        args:
        - --zone=\${ZONE:=eu}
        - --quiet
        env:
        # First, since URL refers to it.
        - { name: HOST, value: db }
        - name: URL
          value: 'http://$(HOST)'
        - name: LEVEL
          value: info
        envFrom: [{ configMapRef: { name: settings } }]
        resources: &small
          limits: { memory: 64Mi }
      - name: proxy
        image: proxy:1
        resources: *small
`;
const HARD = filesFrom({
  'base/kustomization.yaml':
    'resources: [web.yaml]\nconfigMapGenerator: [{ name: settings, literals: [A=1] }]\n',
  'base/web.yaml': `${workload('web')}---\n${workload('worker')}`,
  'debug/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: { kind: Deployment }
  patch: '[{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--debug"}]'
`,
  'staging/kustomization.yaml': 'resources: [../base]\ncomponents: [../debug]\n',
  'prod/kustomization.yaml': `namespace: shop
namePrefix: prod-
resources: [../base, own.yaml]
components: [../debug]
images:
    - name: proxy
      newName: mirror/proxy
replicas: [{ name: worker, count: 3 }]
patches:
    - path: web.yaml
    - target: { kind: Deployment, name: worker }
      patch: |
          - op: add
            path: /spec/minReadySeconds
            value: 5
`,
  'prod/own.yaml': workload('own').replaceAll('\n', '\r\n'),
  'prod/web.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  template:
    spec:
      containers:
        - name: app
          env: [{ name: LEVEL, value: warn }]
`,
});

/** What people change in an incident. */
function hotfix(object, choices) {
  const { below, oneOf } = choices;
  const pod = object.spec.template.spec;
  const container = oneOf(pod.containers);
  const env = () => (container.env ??= []);
  const fresh = `v${below(1000)}`;
  oneOf([
    () => (container.image = `${container.image.replace(/[:@][^/]*$/, '')}:${fresh}`),
    () => (object.spec.replicas = 4 + below(9)),
    () => (((container.resources ??= {}).limits ??= {}).memory = `${600 + below(400)}Mi`),
    () =>
      env().splice(below(env().length + 1), 0, {
        name: 'HOTFIX',
        value: oneOf([fresh, 'true', '1', 'a: b']),
      }),
    () => container.env && (oneOf(container.env).value = fresh),
    () => container.env?.length > 1 && container.env.splice(below(container.env.length), 1),
    () => container.env?.push(container.env.shift()),
    () => (container.startupProbe = { httpGet: { path: '/healthz', port: 8080 }, failureThreshold: 30 }),
    () => delete container[oneOf(['livenessProbe', 'resources'])],
    () =>
      ((oneOf([object, object.spec.template]).metadata.annotations ??= {})['example.com/incident'] = fresh),
    () => (pod.tolerations ??= []).push({ key: fresh, operator: 'Exists' }),
    () => (container.args ??= []).splice(below(container.args.length + 1), 0, `--${fresh}`),
    () => container.args?.length > 1 && container.args.splice(below(container.args.length), 1),
  ])();
}

/** The cluster stores no empty map of labels, so there it is the same as none. */
const asStored = (object) =>
  JSON.parse(
    JSON.stringify(object, (key, value) => (key === 'labels' && equal(value, {}) ? undefined : value)),
  );

const byName = (objects) =>
  Object.fromEntries(
    objects.map((each) => [`${shortName(each)} ${each.metadata.namespace}`, asStored(each)]),
  );

async function overlaysIn(files) {
  const overlays = [];
  for (const path of await files.list('')) {
    const isOverlay =
      baseNameOf(path) === 'kustomization.yaml' &&
      documentsIn(path, await files.read(path))[0].kind !== 'Component';
    if (isOverlay) overlays.push(folderOf(path));
  }
  return overlays;
}

async function run(files, spec) {
  const reconciler = fluxKustomization(spec);
  const source = await openSource(files, reconciler);
  const others = (await overlaysIn(files)).filter((folder) => folder !== spec.path);
  const buildOthers = async ({ kustomize }) => {
    const built = {};
    for (const folder of others) built[folder] = await kustomize(folder).catch(() => 'does not build');
    return built;
  };
  const untouched = await withJudges(files, { files: [], reconciler }, buildOthers);
  const choices = seededChoices(18 + spec.path.length * 1000);
  const workloads = source.objects.filter(({ kind }) => kind === 'Deployment');
  const specified = source.objects.filter((object) => object.spec);
  const counts = { exact: 0, missed: [], builds: {}, into: {} };

  while (counts.exact + counts.missed.length < HOTFIXES) {
    const isWorkload = workloads.length > 0 && choices.below(5) > 0;
    const rendered = choices.oneOf(isWorkload ? workloads : specified);
    const fix = fixOf(rendered, (object) => {
      if (isWorkload) return hotfix(object, choices);
      randomEdit({ metadata: {}, spec: object.spec }, choices);
    });
    if (equal(fix.object, rendered)) continue;
    const placed = await source.place([fix]);
    if (placed.proof !== 'exact' || placed.unplaced.length > 0) {
      counts.missed.push({
        name: shortName(rendered),
        changes: fix.changes,
        also: placed.alsoChanges,
        why: placed.unplaced,
      });
      continue;
    }
    await withJudges(
      files,
      { files: placed.files, reconciler: placed.reconciler ?? reconciler },
      async (judges) => {
        expect(byName(await judges.flux())).toEqual(byName([...source.objects, fix.object]));
        if (placed.files.length > 0) expect(await buildOthers(judges)).toEqual(untouched);
      },
    );
    counts.exact += 1;
    const into = placed.reconciler
      ? 'the reconciler'
      : baseNameOf(placed.files[0].path) === 'kustomization.yaml'
        ? 'a kustomization'
        : 'another file';
    counts.into[into] = (counts.into[into] ?? 0) + 1;
    if (fix.changes.length === 1) counts.builds[placed.builds] = (counts.builds[placed.builds] ?? 0) + 1;
  }
  if (process.env.KADASTRE_HOTFIXES) console.log(spec.path, JSON.stringify(counts));
  expect(counts.missed.slice(Math.floor(HOTFIXES / 100))).toEqual([]);
  // With the first render and the trace, that makes six.
  expect(Math.max(...Object.keys(counts.builds).map(Number))).toBeLessThanOrEqual(4);
}

describe.skipIf(!hasProgram('kustomize') || !hasProgram('flux'))(
  'random hotfixes are exact, as Flux and Kustomize build them',
  { timeout: 60_000 + HOTFIXES * 20_000 },
  () => {
    test('over anchors, components, patches and variables', () =>
      run(HARD, { path: 'prod', postBuild: { substitute: { OTHER: 'x' } } }));

    test.skipIf(!corpus).each([
      ['microservices-demo/kustomize', ''],
      ['microservices-demo/kustomize', 'base'],
      ['microservices-demo/kustomize', 'tests/spanner-with-all-components'],
      ['microservices-demo/kustomize', 'tests/memorystore-with-all-components'],
      ['microservices-demo/kustomize', 'tests/service-mesh-istio-with-all-components'],
      ['flux-example', 'apps/production'],
      ['flux-example', 'apps/staging'],
      ['flux-example', 'infrastructure/controllers'],
      ['flux-example', 'infrastructure/configs'],
    ])('in %s/%s', (repository, path) => run(filesIn(join(corpus, 'gitops', repository)), { path }));
  },
);
