import { describe, expect, test } from 'vitest';
import { fieldsPath } from '#core/fields/path.ts';
import { bunchesOf, describeFold, tallyOf, treesOf } from './graph.ts';
import { kindsReferringTo, referencesOf } from './references.ts';
import { changedKeysOf, uptakeOf } from './uptake.ts';
import { selects } from './workloads.ts';

const objectOf = (apiVersion, kind, spec) => ({
  apiVersion,
  kind,
  metadata: { namespace: 'shop', name: 'web' },
  spec,
});
const podOf = (spec) => objectOf('v1', 'Pod', { containers: [], ...spec });
const named = (object) =>
  referencesOf(object).map(
    ({ to, use, relation, optional }) =>
      `${to.kind} ${to.namespace}/${to.name} ${use?.via ?? relation}${optional ? '?' : ''}`,
  );

describe('referencesOf', () => {
  const spec = {
    serviceAccountName: 'robot',
    imagePullSecrets: [{ name: 'registry' }, {}],
    initContainers: [{ envFrom: [{ secretRef: { name: 'a', optional: true } }] }],
    containers: [
      {
        env: [{ value: 'x' }, { valueFrom: { configMapKeyRef: { name: 'b', key: 'k' } } }],
        volumeMounts: [{ name: 'c' }, { name: 'd' }],
      },
    ],
    volumes: [
      { name: 'c', secret: { secretName: 'c' } },
      { name: 'd', projected: { sources: [{ configMap: { name: 'd' } }, { serviceAccountToken: {} }] } },
      { name: 'e', persistentVolumeClaim: { claimName: 'e' } },
      { name: 'f', csi: { nodePublishSecretRef: { name: 'f' } } },
    ],
  };

  test.each([
    podOf(spec),
    objectOf('batch/v1', 'CronJob', { jobTemplate: { spec: { template: { spec } } } }),
    objectOf('argoproj.io/v1alpha1', 'Rollout', { template: { spec } }),
  ])('reads the Pod spec of a $kind', (object) => {
    expect(named(object)).toEqual([
      'ConfigMap shop/b env',
      'Secret shop/a envFrom?',
      'Secret shop/c volume',
      'ConfigMap shop/d projected',
      'PersistentVolumeClaim shop/e claim',
      'Secret shop/f volume-driver',
      'Secret shop/registry pull-secret',
      'ServiceAccount shop/robot service-account',
    ]);
  });

  test("names a StatefulSet's claims from its first ordinal", () => {
    const volumeClaimTemplates = [{ metadata: { name: 'data' } }];
    const set = objectOf('apps/v1', 'StatefulSet', {
      replicas: 2,
      ordinals: { start: 3 },
      volumeClaimTemplates,
    });
    expect(named(set)).toEqual([
      'PersistentVolumeClaim shop/data-web-3 claim-template?',
      'PersistentVolumeClaim shop/data-web-4 claim-template?',
    ]);
  });

  test("fills in the Gateway API's defaults, and follows it across namespaces", () => {
    const route = objectOf('gateway.networking.k8s.io/v1beta1', 'HTTPRoute', {
      parentRefs: [{ name: 'edge', namespace: 'infra' }],
      rules: [{ backendRefs: [{ name: 'a' }, { group: 'example.com', kind: 'Bucket', name: 'b' }] }],
    });
    expect(named(route)).toEqual([
      'Service shop/a backend',
      'Bucket shop/b backend',
      'Gateway infra/edge gateway',
    ]);
    const listeners = [{ tls: { certificateRefs: [{ group: '', name: 'cert' }] } }];
    expect(named(objectOf('gateway.networking.k8s.io/v1', 'Gateway', { listeners }))).toEqual([
      'Secret shop/cert tls',
    ]);
  });

  test("does not take another group's kind for a core one", () => {
    const kinds = (object) => kindsReferringTo(object).map(({ kind }) => kind);
    expect(kinds(objectOf('v1', 'Service', {}))).toContain('Ingress');
    expect(kinds(objectOf('serving.knative.dev/v1', 'Service', {}))).toEqual([]);
  });
});

test('a Service selects by all its labels, and with none selects nothing', () => {
  const template = { metadata: { labels: { app: 'web', tier: 'front' } }, spec: { containers: [] } };
  const matches = (spec) =>
    selects(objectOf('v1', 'Service', spec), objectOf('apps/v1', 'Deployment', { template }));
  expect(matches({ selector: { app: 'web' } })).toBe(true);
  expect(matches({ selector: { app: 'web', tier: 'back' } })).toBe(false);
  expect(matches({})).toBe(false);
  expect(matches({ type: 'ExternalName', selector: { app: 'web' } })).toBe(false);
});

describe('who sees a change', () => {
  const env = (key, optional?) => ({
    containers: [{ env: [{ valueFrom: { configMapKeyRef: { name: 'c', key, optional } } }] }],
  });
  const mounted = (mount, source = {}, list = 'containers', container = {}) => ({
    [list]: [{ ...container, volumeMounts: [mount].flat().map((each) => ({ name: 'v', ...each })) }],
    volumes: [{ name: 'v', configMap: { name: 'c', ...source } }],
  });
  const items = (key, path = key) => ({ items: [{ key, path }] });

  test.each([
    ['env of the key', env('a'), 'restart', 'breaks'],
    ['an optional env', env('a', true), 'restart', 'restart'],
    ['env of another key', env('b'), 'unaffected', 'unaffected'],
    ['envFrom', { containers: [{ envFrom: [{ configMapRef: { name: 'c' } }] }] }, 'restart', 'restart'],
    ['a volume', mounted({}), 'delayed', 'delayed'],
    ['a volume that lists the key', mounted({}, items('a')), 'delayed', 'breaks'],
    ['a volume of other keys', mounted({}, items('b')), 'unaffected', 'unaffected'],
    ['a subPath of the key', mounted({ subPath: 'a' }), 'restart', 'restart'],
    ['a subPath of another key', mounted({ subPath: 'b' }), 'unaffected', 'unaffected'],
    ['a subPath of its folder', mounted({ subPath: 'etc' }, items('a', 'etc/x')), 'restart', 'breaks'],
    ['a subPath with a like name', mounted({ subPath: 'et' }, items('a', 'etc/x')), 'unaffected', 'breaks'],
    ['a subPath of the whole volume', mounted({ subPath: '.' }), 'restart', 'restart'],
    ['a subPathExpr', mounted({ subPathExpr: '$(X)' }), 'restart', 'restart'],
    ['a volume and a subPath', mounted([{}, { subPath: 'a' }]), 'restart', 'restart'],
    ['an init container', mounted({}, {}, 'initContainers'), 'restart', 'restart'],
    ['a sidecar', mounted({}, {}, 'initContainers', { restartPolicy: 'Always' }), 'delayed', 'delayed'],
    ['no mount', mounted([]), 'unaffected', 'unaffected'],
  ])('%s', (_, spec, whenChanged, whenRemoved) => {
    const user = { ref: { kind: 'Pod' }, uses: referencesOf(podOf(spec)).map(({ use }) => use) };
    expect(uptakeOf(user, { changed: ['a'], removed: [] }).verdict).toBe(whenChanged);
    expect(uptakeOf(user, { changed: ['a'], removed: ['a'] }).verdict).toBe(whenRemoved);
  });

  test('what runs no Pods now needs no restart', () => {
    const verdictOf = (user) =>
      uptakeOf({ ...user, uses: [{ via: 'envFrom' }] }, { changed: ['a'], removed: [] }).verdict;
    expect(verdictOf({ ref: { kind: 'CronJob' } })).toBe('next-use');
    expect(verdictOf({ ref: { kind: 'Deployment' }, idle: true })).toBe('next-use');
  });

  test('a restart is not offered while a needed key is lacking, unless the edit adds it', () => {
    const user = { ref: { kind: 'Deployment' }, uses: [{ via: 'envFrom' }], lackedKeys: ['b'] };
    expect(uptakeOf(user, { changed: ['a'], removed: [] }).verdict).toBe('breaks');
    expect(uptakeOf(user, { changed: ['b'], removed: [] }).verdict).toBe('restart');
  });

  test('a key that moves between maps is not removed, and a label is no key', () => {
    expect(
      changedKeysOf([
        { op: 'remove', path: fieldsPath('data'), before: { a: '1', b: '2' } },
        { op: 'add', path: fieldsPath('binaryData', 'a') },
        { op: 'add', path: fieldsPath('metadata', 'labels', 'c') },
      ]),
    ).toEqual({ changed: ['a', 'b'], removed: ['b'] });
  });
});

describe('the graph', () => {
  const child = (kind, name, rest = {}) => ({
    ref: { kind, name },
    relation: 'child',
    state: 'found',
    ...rest,
  });
  const crashing = { health: { state: 'failing', label: 'Crashing' } };
  const names = (branches) => branches.map(({ ref }) => ref.name);

  test('folds many Pods, the failing ones last of all, and counts what it hides', () => {
    const pods = Array.from({ length: 12 }, (_, index) =>
      child('Pod', `p${index}`, index > 7 ? crashing : { health: { state: 'healthy', label: 'Running' } }),
    );
    const [bunch] = bunchesOf(treesOf(pods).downstream);
    expect(names(bunch.shown)).toEqual(['p8', 'p9', 'p10']);
    expect([describeFold(bunch), tallyOf(bunch.folded)]).toEqual(['9 more Pods', '1 Crashing, 8 Running']);
  });

  test('folds what has ended, unless something under it fails', () => {
    const related = [
      ...['a', 'b', 'c'].map((name) => child('Job', name, { idle: true })),
      child('Job', 'd'),
      child('Pod', 'p', { ...crashing, through: 2 }),
    ];
    const [bunch] = bunchesOf(treesOf(related).downstream);
    expect([names(bunch.shown), names(bunch.folded)]).toEqual([
      ['c', 'd'],
      ['a', 'b'],
    ]);
  });
});
