import { describe, expect, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { viewOf } from '#core/pause/view.ts';
import { chainOf, parentsOf } from '#core/reconcilers/chain.ts';
import { memberSearch } from '#core/reconcilers/members.ts';
import { deletionForecast, withForecasts } from './forecast.ts';
import { RESTART_MARK } from '#core/fields/restart-mark.ts';

// Each expected value is read from the source of a controller that cannot run here.

const object = (apiVersion, kind, metadata = {}, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { namespace: 'shop', name: 'web', uid: kind, ...metadata },
  ...rest,
});
const web = (manager, operation, metadata = {}, [apiVersion, kind] = ['apps/v1', 'Deployment']) =>
  object(apiVersion, kind, {
    managedFields: [{ manager, operation, fieldsV1: { 'f:spec': { 'f:set': {} } } }],
    ...metadata,
  });
const ownedBy = ({ apiVersion, kind, metadata }, controller) => ({
  ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller }],
});

function clusterOf(others) {
  const list = async ({ kind }, { name } = {}) =>
    others.filter((other) => other.kind === kind && (name ?? other.metadata.name) === other.metadata.name);
  return {
    list,
    served: async (kind) => ((await list(kind)).length > 0 ? { subresources: [] } : undefined),
    get: async (ref) => (await list(ref, ref))[0] ?? Promise.reject(new Failure('not-found', 'No.')),
  };
}

const summary = ({ verdict, when, preventedBy }) => [verdict, when, preventedBy].filter(Boolean).join(' ');

async function forecastAt(live, others, paths, evidence = {}) {
  const changes = paths.map((path) => ({
    op: 'add',
    path,
    pointer: `/spec/${path[1].slice(2)}`,
    takenFrom: [],
  }));
  const parents = await parentsOf(live, clusterOf(others));
  return withForecasts(live, parents, changes, { shape: {}, ...evidence }).map(({ forecast }) =>
    summary(forecast),
  );
}

/** For a field that the reconciler sets, for a new one, and for a deletion. */
const forecasts = async (live, others, evidence) => [
  ...(await forecastAt(
    live,
    others,
    [
      ['f:spec', 'f:set'],
      ['f:spec', 'f:new'],
    ],
    evidence,
  )),
  summary(deletionForecast(live, await parentsOf(live, clusterOf(others)))),
];
const thrice = (expected) => [expected, expected, expected];
const view = async (live, others = []) => viewOf(live, await chainOf(live, clusterOf(others)));
const switchesOf = async (live, others) => (await view(live, others)).switches.map(({ id }) => id);

describe('Flux', () => {
  const labelled = (group) => ({ labels: { [`${group}/name`]: 'web', [`${group}/namespace`]: 'shop' } });

  test.each([
    ['web', 'True', ['reverted interval flux-object', 'stays', 'reverted interval flux-suspend']],
    ['other', 'True', thrice('stays')],
    ['other', 'False', thrice('unknown')],
  ])('with %s in the inventory and Ready=%s: %j', async (name, ready, expected) => {
    const status = {
      inventory: { entries: [{ id: `shop_${name}_apps_Deployment`, v: 'v1' }] },
      conditions: [{ type: 'Ready', status: ready }],
    };
    const live = web('kustomize-controller', 'Apply', labelled('kustomize.toolkit.fluxcd.io'));
    expect(
      await forecasts(live, [object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', {}, { status })]),
    ).toEqual(expected);
  });

  const upgraded = 'reverted next-deploy flux-suspend';
  test.each([
    ['Update', { driftDetection: { mode: 'enabled' } }, ['reverted interval flux-helm-drift', 'stays']],
    ['Update', {}, ['unknown', 'stays']],
    ['Update', { upgrade: { force: true } }, [upgraded, upgraded]],
    ['Apply', { upgrade: { force: true } }, [upgraded, 'stays']],
    ['Apply', { upgrade: { force: true, serverSideApply: 'disabled' } }, [upgraded, upgraded]],
  ])('a HelmRelease that wrote by %s, with %j: %j', async (operation, spec, expected) => {
    const live = web('helm-controller', operation, labelled('helm.toolkit.fluxcd.io'));
    const release = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', {}, { spec });
    expect((await forecasts(live, [release])).slice(0, 2)).toEqual(expected);
  });
});

describe('Argo CD', () => {
  const [healed, synced] = ['now', 'next-deploy'].map((when) => `reverted ${when} argocd-auto-sync`);
  const listed = { group: 'apps', version: 'v1', kind: 'Deployment', namespace: 'shop', name: 'web' };
  const app = ({ status = {}, syncOptions = [], resource = {}, name = 'in-cluster' } = {}) =>
    object(
      'argoproj.io/v1alpha1',
      'Application',
      { name: 'store' },
      {
        spec: {
          project: 'web',
          destination: { name },
          syncPolicy: { automated: { selfHeal: true }, syncOptions },
        },
        status: { resources: [{ ...listed, ...resource }], sync: { revision: 'new' }, ...status },
      },
    );
  const live = web('argocd-controller', 'Apply');
  const failedAt = (revision) => ({
    status: { operationState: { phase: 'Failed', syncResult: { revision } } },
  });

  test.each([
    [{}, [healed, 'stays', healed]],
    [{ resource: { requiresPruning: true } }, thrice('stays')],
    [{ syncOptions: ['Replace=true'] }, [healed, synced, healed]],
    [failedAt('new'), [synced, 'stays', synced]],
    [failedAt('old'), [healed, 'stays', healed]],
    [{ name: 'another-cluster' }, thrice('unknown')],
  ])('an object with no mark, under %j: %j', async (options, expected) => {
    expect(await forecasts(live, [app(options)])).toEqual(expected);
  });

  test.each([
    [[], 'stays', 'does not set this field'],
    [['Replace=true'], 'reverted', 'They restart again then'],
  ])('a restart under the sync options %j: %s', async (syncOptions, verdict, words) => {
    const parents = await parentsOf(live, clusterOf([app({ syncOptions })]));
    const change = { op: 'add', path: RESTART_MARK, pointer: '/spec/template', takenFrom: [] };
    const [{ forecast }] = withForecasts(live, parents, [change], { shape: {} });
    expect(forecast).toMatchObject({ verdict, reason: expect.stringContaining(words) });
  });

  test("the label of Argo CD's own chart comes before that of the object's chart", async () => {
    const labels = { 'argocd.argoproj.io/instance': 'store', 'app.kubernetes.io/instance': 'chart' };
    expect(await switchesOf(web('other', 'Update', { labels }), [app()])).toContain('argocd-auto-sync');
  });

  test('a closed sync window puts the healing off', async () => {
    const syncWindows = [{ kind: 'deny', schedule: '* * * * *', duration: '1h', applications: ['*'] }];
    const project = object('argoproj.io/v1alpha1', 'AppProject', {}, { spec: { syncWindows } });
    expect(await forecasts(live, [app(), project])).toEqual([synced, 'stays', synced]);
  });

  test.each([
    ['gateway.networking.k8s.io', 'Update', healed],
    ['gateway.networking.k8s.io', 'Apply', 'stays'],
    ['networking.k8s.io', 'Update', 'stays'],
  ])('a new list item in %s, written by %s: %s', async (group, operation, expected) => {
    const gateway = web('argocd-controller', operation, {}, [`${group}/v1`, 'Gateway']);
    const evidence = {
      lastApplied: { spec: { set: [{ name: 'a' }] } },
      shape: { fields: { spec: { fields: { set: { keys: ['name'] } } } } },
    };
    const path = ['f:spec', 'f:set', 'k:{"name":"b"}'];
    expect(
      await forecastAt(gateway, [app({ resource: { group, kind: 'Gateway' } })], [path], evidence),
    ).toEqual([expected]);
  });
});

describe('an owner that is not marked as the controller', () => {
  const kafka = object('kafka.strimzi.io/v1beta2', 'Kafka');
  const pool = object(kafka.apiVersion, 'KafkaNodePool', { name: 'brokers' });

  test.each([kafka, pool])(
    'Strimzi reverts what its $kind owns, and the Kafka has the switch',
    async (owner) => {
      const marks = { ...ownedBy(owner, false), labels: { 'strimzi.io/cluster': 'web' } };
      expect(await forecasts(web('strimzi-cluster-operator', 'Update', marks), [kafka, pool])).toEqual(
        thrice('reverted interval strimzi'),
      );
    },
  );

  test('where Strimzi applies server-side, a field that it does not set stays', async () => {
    expect(await forecasts(web('strimzi-kafka-operator', 'Apply', ownedBy(kafka, false)), [kafka])).toEqual(
      expect.arrayContaining(['reverted interval strimzi', 'stays']),
    );
  });

  test.each([false, true])("a Cluster's topology reverts its fields (controller: %s)", async (controller) => {
    const cluster = object('cluster.x-k8s.io/v1beta2', 'Cluster');
    const marks = { ...ownedBy(cluster, controller), labels: { 'cluster.x-k8s.io/cluster-name': 'web' } };
    const live = web('capi-topology', 'Apply', marks, [cluster.apiVersion, 'MachineDeployment']);
    expect(await forecasts(live, [cluster])).toEqual([
      'reverted now capi-cluster',
      'stays',
      'reverted now capi-cluster',
    ]);
  });
});

describe('pauses', () => {
  const conditions = [{ type: 'Paused', status: 'True' }];
  test.each([
    ['cluster.x-k8s.io/v1beta1', 'Cluster', { v1beta2: { conditions } }, 'confirmed'],
    ['cluster.x-k8s.io/v1beta1', 'Cluster', {}, 'requested'],
    ['argoproj.io/v1alpha1', 'Rollout', { phase: 'Degraded', conditions }, 'confirmed'],
  ])('a paused %s %s with %j is %s', async (apiVersion, kind, status, expected) => {
    const { switches } = await view(object(apiVersion, kind, {}, { spec: { paused: true }, status }));
    expect(switches[0].pause.state).toBe(expected);
  });

  test("ECK's pause protects a StatefulSet, and not a Secret", async () => {
    const search = object('elasticsearch.k8s.elastic.co/v1', 'Elasticsearch');
    expect(await switchesOf(object('apps/v1', 'StatefulSet', ownedBy(search, true)), [search])).toEqual([
      'eck',
    ]);
    expect(await switchesOf(object('v1', 'Secret', ownedBy(search, true)), [search])).toEqual([]);
  });
});

describe('other deployers', () => {
  const helm = { 'meta.helm.sh/release-name': 'web', 'meta.helm.sh/release-namespace': 'shop' };
  const names = async (live, others) =>
    (await view(live, others)).reconcilers.map(({ ref, state }) => `${ref.kind} ${state}`);
  const fromBundle = (id) =>
    web('fleetagent', 'Update', { annotations: { ...helm, 'objectset.rio.cattle.io/id': id } });
  const bundle = (metadata, spec = {}) =>
    object('fleet.cattle.io/v1alpha1', 'Bundle', { namespace: 'fleet-local', ...metadata }, { spec });

  test('Fleet corrects drift where it is told to', async () => {
    const live = fromBundle('default-web-cattle-fleet-local-system');
    expect(await forecasts(live, [bundle({}, { correctDrift: { enabled: true } })])).toEqual([
      'reverted now fleet',
      'stays',
      'reverted now fleet',
    ]);
    expect(await forecasts(live, [bundle()])).toEqual(['unknown', 'stays', 'reverted next-deploy fleet']);
  });

  test("a Bundle is found by an ID that was cut short, and another cluster's is not", async () => {
    const name = 'long'.repeat(15);
    expect(await names(fromBundle(`${`default-${name}`.slice(0, 57)}-1a2b3`), [bundle({ name })])).toEqual([
      'Bundle active',
    ]);
    expect(await names(fromBundle('default-web'), [bundle({ namespace: 'fleet-default' })])).toEqual([
      'Bundle missing',
    ]);
  });

  test("k3s's HelmChart stands in the place of its release", async () => {
    const live = web('helm', 'Apply', { annotations: helm });
    const chart = (targetNamespace) =>
      object('helm.cattle.io/v1', 'HelmChart', { namespace: 'kube-system' }, { spec: { targetNamespace } });
    expect(await names(live, [chart('shop')])).toEqual(['HelmChart active']);
    expect(await names(live, [chart('other')])).toEqual(['Helm release active']);
  });

  test('kapp-controller replaces the whole object', async () => {
    const status = { deploy: { kapp: { associatedResources: { label: 'kapp.k14s.io/app=17' } } } };
    const apps = [object('kappctrl.k14s.io/v1alpha1', 'App', {}, { status })];
    const deployed = (id) => web('kapp', 'Update', { labels: { 'kapp.k14s.io/app': id } });
    expect(await forecasts(deployed('17'), apps)).toEqual(thrice('reverted interval kapp-controller'));
    expect(['17', '18'].map((id) => memberSearch(apps[0]).matches(deployed(id)))).toEqual([true, false]);
    expect(await forecasts(deployed('18'), apps)).toEqual(thrice('unknown'));
  });

  test.each([
    ['Reconcile', 'reverted interval'],
    ['EnsureExists', 'stays'],
  ])('an edit of an add-on in the mode %s: %s', async (mode, expected) => {
    const live = web('kubectl-client-side-apply', 'Update', {
      labels: { 'addonmanager.kubernetes.io/mode': mode },
    });
    expect(await forecasts(live, [], { lastApplied: { spec: { set: 1 } } })).toEqual([
      expected,
      'stays',
      'reverted interval',
    ]);
  });

  test.each([
    ['copy', true, 'reverted now'],
    ['copy', false, 'stays'],
    ['renamed', true, 'unknown'],
  ])("Kyverno's rule %s with synchronize: %s: %s", async (name, synchronize, expected) => {
    const labels = { 'generate.kyverno.io/policy-name': 'web', 'generate.kyverno.io/rule-name': 'copy' };
    const policy = object(
      'kyverno.io/v1',
      'ClusterPolicy',
      {},
      { spec: { rules: [{ name, generate: { synchronize } }] } },
    );
    expect(await forecasts(web('background-controller', 'Update', { labels }), [policy])).toEqual(
      thrice(expected),
    );
  });
});
