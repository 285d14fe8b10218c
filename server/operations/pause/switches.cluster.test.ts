import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { entriesOf, ownerId } from '#core/fields/entries.ts';
import { pathsOf } from '#core/fields/field-set.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import { mapYaml } from '#core/yaml/source-map.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { configSchema } from '#server/config/schema.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { clusterTools, uniqueName } from '#test/cluster-tools.ts';
import { corpus } from '#test/cluster.ts';
import { resumeExpired } from './expiry.ts';
import { pauseObject } from './pause.ts';
import { resumeObject } from './resume.ts';

const note = (key) => `/metadata/annotations/${key.replace('/', '~1')}`;
const appliedBy = (group, name) => ({
  labels: { [`${group}/name`]: name, [`${group}/namespace`]: 'default' },
});
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } };
const labels = { app: 'a' };

const CONFIG_MAP = ['v1', 'ConfigMap'];
const KUSTOMIZATION = [
  'kustomize.toolkit.fluxcd.io/v1',
  'Kustomization',
  { interval: '1h', prune: false, sourceRef: { kind: 'GitRepository', name: 'git' } },
];
const APPLICATION = [
  'argoproj.io/v1alpha1',
  'Application',
  { project: 'p', destination: {}, syncPolicy: { automated: { prune: true, selfHeal: true } } },
];
const CLUSTER = ['cluster.x-k8s.io/v1beta2', 'Cluster', { controlPlaneEndpoint: { host: 'a', port: 1 } }];
const APPLICATION_SET = ['argoproj.io/v1alpha1', 'ApplicationSet'];
const BUNDLE = ['fleet.cattle.io/v1alpha1', 'Bundle', {}];
const WIDGET = ['example.com/v1', 'Widget', { size: 1 }];
const REAL_CRDS = {
  Kustomization: 'flux-kustomization',
  Application: 'argocd-application',
  Cluster: 'capi-cluster',
};

/** The ID, an object that has it, and what a pause must write. */
const ROWS = [
  [
    'flux-object',
    CONFIG_MAP,
    note('kustomize.toolkit.fluxcd.io/reconcile'),
    'disabled',
    appliedBy('kustomize.toolkit.fluxcd.io', 'x'),
  ],
  ['flux-suspend', KUSTOMIZATION, '/spec/suspend', true],
  [
    'flux-helm-drift',
    CONFIG_MAP,
    note('helm.toolkit.fluxcd.io/driftDetection'),
    'disabled',
    appliedBy('helm.toolkit.fluxcd.io', 'x'),
  ],
  [
    'flux-operator',
    ['fluxcd.controlplane.io/v1', 'ResourceSet'],
    note('fluxcd.controlplane.io/reconcile'),
    'disabled',
  ],
  ['argocd-auto-sync', APPLICATION, '/spec/syncPolicy/automated/enabled', false],
  ['argocd-skip', APPLICATION, note('argocd.argoproj.io/skip-reconcile'), 'true'],
  ['keda', ['keda.sh/v1alpha1', 'ScaledObject'], note('autoscaling.keda.sh/paused'), 'true'],
  [
    'deployment',
    [
      'apps/v1',
      'Deployment',
      {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: template.spec.containers } },
      },
    ],
    '/spec/paused',
    true,
  ],
  [
    'cronjob',
    ['batch/v1', 'CronJob', { schedule: '@daily', jobTemplate: { spec: { template } } }],
    '/spec/suspend',
    true,
  ],
  ['job', ['batch/v1', 'Job', { template }], '/spec/suspend', true],
  ['capi-cluster', CLUSTER, '/spec/paused', true],
  ['capi-object', CLUSTER, note('cluster.x-k8s.io/paused'), 'true'],
  [
    'crossplane',
    ['s3.aws.upbound.io/v1', 'Bucket', { forProvider: { region: 'a' } }],
    note('crossplane.io/paused'),
    'true',
  ],
  ['argo-rollouts', ['argoproj.io/v1alpha1', 'Rollout', { paused: false }], '/spec/paused', true],
  ['prometheus-operator', ['monitoring.coreos.com/v1', 'Alertmanager'], '/spec/paused', true],
  ['cloudnative-pg', ['postgresql.cnpg.io/v1', 'Cluster'], note('cnpg.io/reconciliationLoop'), 'disabled'],
  ['eck', ['kibana.k8s.elastic.co/v1', 'Kibana'], note('eck.k8s.elastic.co/pause-orchestration'), 'true'],
  ['strimzi', ['kafka.strimzi.io/v1', 'Kafka'], note('strimzi.io/pause-reconciliation'), 'true'],
  ['fleet', ['fleet.cattle.io/v1alpha1', 'GitRepo', { repo: 'a' }], '/spec/paused', true],
  ['kapp-controller', ['kappctrl.k14s.io/v1alpha1', 'App', { paused: false }], '/spec/paused', true],
];

function crdOf([apiVersion, kind], spec = OPEN) {
  const [group, name] = apiVersion.split('/');
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec, status: OPEN } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema }],
    },
  };
}

function realCrdOf(type) {
  const isReal = corpus && [KUSTOMIZATION, APPLICATION, CLUSTER].includes(type);
  return isReal && mapYaml(readFileSync(join(corpus, 'crds', `${REAL_CRDS[type[1]]}.yaml`), 'utf8')).value;
}

// These kinds would change what other tests discover, so they get a control plane of their own.
let plane, tools, client;
beforeAll(async () => {
  plane = await startControlPlane(() => {}, { controllers: false });
  tools = clusterTools(plane.kubeconfig);
  client = tools.client;
  const types = [...new Set([...ROWS.map(([, type]) => type), APPLICATION_SET, BUNDLE, WIDGET])];
  const custom = types.filter(([apiVersion]) => apiVersion.includes('.'));
  await Promise.all(custom.map((type) => tools.installCrd(realCrdOf(type) || crdOf(type))));
}, 120_000);
afterAll(() => plane?.stop());

async function make([apiVersion, kind, spec], metadata = {}, manager = 'git') {
  const object = { apiVersion, kind, metadata: { namespace: 'default', name: uniqueName('x'), ...metadata } };
  return refOf(await tools.apply(manager, spec ? { ...object, spec } : object));
}
const get = (ref) => getObject(client, ref);

async function stateOf(ref) {
  const object = await get(ref);
  const claims = entriesOf(object).flatMap((entry) =>
    pathsOf(entry.fields).map((path) => `${ownerId(entry)} ${path.join(' ')}`),
  );
  return { manifest: manifestOf(object), claims: claims.toSorted() };
}

async function generatedBy(spec) {
  const set = await get(await make([...APPLICATION_SET, spec]));
  const { name, uid } = set.metadata;
  return make(APPLICATION, {
    ownerReferences: [{ apiVersion: set.apiVersion, kind: set.kind, name, uid, controller: true }],
  });
}

test('every switch has a case here and a row in the manual', () => {
  expect(ROWS.map(([id]) => id)).toEqual(SWITCHES.map(({ id }) => id));
  const manual = readFileSync(new URL('../../../docs/switches.md', import.meta.url), 'utf8');
  expect(SWITCHES.filter(({ id }) => !manual.includes(`| \`${id}\``))).toEqual([]);
});

test.for(ROWS)('%s pauses, and resumes exactly', async ([id, type, field, value, metadata]) => {
  const ref = await make(type, metadata);
  const before = await stateOf(ref);
  const { switches } = await pauseObject(client, ref, { switch: id, confirm: true });
  expect(switches.find((each) => each.id === id).pause.state).toMatch(/paused|requested/);
  expect(valueAtPointer(await get(ref), field)).toBe(value);
  expect((await resumeObject(client, ref, {})).warnings).toEqual([]);
  expect(await stateOf(ref)).toEqual(before);
});

test('a resume names what is still in force', async () => {
  const ref = await make(CLUSTER, { annotations: { 'cluster.x-k8s.io/paused': 'false' } });
  await pauseObject(client, ref, {});
  const { warnings } = await resumeObject(client, ref, { switch: 'capi-cluster' });
  expect(warnings).toEqual([expect.stringMatching(/Still in force .*: capi-object/)]);
});

test('a parent that would undo pauses is named, paused with them, and released with the last', async () => {
  const root = await make(KUSTOMIZATION);
  const child = () =>
    make(
      [...KUSTOMIZATION.slice(0, 2), { ...KUSTOMIZATION[2], suspend: false }],
      appliedBy('kustomize.toolkit.fluxcd.io', root.name),
      'kustomize-controller',
    );
  const [a, b] = [await child(), await child()];
  const pristine = await get(a);
  expect((await readReconcilers(client, a)).switches[0].threat).toMatchObject({ by: root, remedy: {} });
  expect((await pauseObject(client, a, {})).warnings).toEqual([expect.stringContaining('will undo')]);
  await tools.apply('kustomize-controller', manifestOf(pristine), { force: true });
  expect((await readReconcilers(client, a)).switches[0].pause).toMatchObject({
    state: 'undone',
    undoneBy: root,
  });

  expect((await pauseObject(client, a, { withParent: true })).warnings).toEqual([]);
  await pauseObject(client, b, { withParent: true });
  await resumeObject(client, a, {});
  expect((await get(root)).spec.suspend).toBe(true);
  await resumeObject(client, b, { switch: 'flux-suspend' });
  expect((await get(root)).spec.suspend).toBeUndefined();
});

test('an ApplicationSet is a threat unless it ignores the switch', async () => {
  const threatUnder = async (spec) =>
    (await readReconcilers(client, await generatedBy(spec))).switches[0].threat;
  expect((await threatUnder({})).message).toContain('ignoreApplicationDifferences');
  expect(
    await threatUnder({ ignoreApplicationDifferences: [{ jsonPointers: ['/spec/syncPolicy'] }] }),
  ).toBeUndefined();
});

test('a timed pause ends though an ApplicationSet has overwritten its label', async () => {
  const ref = await generatedBy({
    ignoreApplicationDifferences: [{ jsonPointers: ['/spec/syncPolicy'] }],
    preservedFields: { annotations: ['kadastre/pause'] },
  });
  await pauseObject(client, ref, { for: '1h' });
  await tools.kubectl(['-n', 'default', 'label', 'applications.argoproj.io', ref.name, 'kadastre/paused-']);
  const { resumed } = await resumeExpired(client, 'default', Date.now() + 7_200_000);
  expect(resumed).toEqual([{ id: 'argocd-auto-sync', on: ref }]);
});

test('the GitRepo that a Bundle names by label would undo its pause, and is paused with it', async () => {
  const repo = await make([BUNDLE[0], 'GitRepo', { repo: 'a' }]);
  const bundle = await make(BUNDLE, { labels: { 'fleet.cattle.io/repo-name': repo.name } });
  expect((await readReconcilers(client, bundle)).switches[0].threat).toMatchObject({ by: repo, remedy: {} });
  expect((await pauseObject(client, bundle, { withParent: true })).warnings).toEqual([]);
  expect((await get(repo)).spec.paused).toBe(true);
  await resumeObject(client, bundle, {});
  expect((await get(repo)).spec).toEqual({ repo: 'a' });
});

test('a switch from the config file pauses, and resumes without that file', async () => {
  const row = {
    id: 'hold',
    kinds: { 'example.com': ['Widget'] },
    field: '/spec/hold',
    value: true,
    effect: 'It waits.',
  };
  expect(configSchema.safeParse({ switches: [{ ...row, id: 'job' }] }).success).toBe(false);
  const configured = openContexts({
    kubeconfig: plane.kubeconfig,
    settings: configSchema.parse({ switches: [row] }),
  }).client();
  const ref = await make(WIDGET);
  await pauseObject(configured, ref, {});
  expect((await get(ref)).spec).toEqual({ size: 1, hold: true });
  await resumeObject(client, ref, {});
  expect((await get(ref)).spec).toEqual({ size: 1 });
});

// Last, since it replaces the CRD.
test('before Argo CD 3.1, automated is removed and comes back, unless its record would be wiped', async () => {
  const automated = {
    type: 'object',
    properties: { prune: { type: 'boolean' }, selfHeal: { type: 'boolean' } },
  };
  const properties = {
    project: { type: 'string' },
    destination: OPEN,
    syncPolicy: { type: 'object', properties: { automated } },
  };
  await tools.kubectl(['delete', 'crd', 'applications.argoproj.io']);
  await tools.installCrd(crdOf(APPLICATION, { type: 'object', properties }));
  client = openContexts({ kubeconfig: plane.kubeconfig }).client();
  const ref = await make(APPLICATION);
  const before = await stateOf(ref);
  await pauseObject(client, ref, {});
  expect((await get(ref)).spec.syncPolicy).toEqual({});
  await resumeObject(client, ref, {});
  expect(await stateOf(ref)).toEqual(before);
  await expect(pauseObject(client, await generatedBy({}), {})).rejects.toThrow('would be lost');
});
