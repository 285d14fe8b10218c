import { expect, test } from 'vitest';
import { parentsOf } from '#core/reconcilers/chain.ts';
import { withForecasts } from './forecast.ts';
import { withUntried } from './next-apply.ts';

// Written from the sources of controllers that cannot run here.

const object = (apiVersion, kind, metadata, spec = {}) => ({
  apiVersion,
  kind,
  metadata: { namespace: 'shop', name: 'web', uid: kind, ...metadata },
  spec,
});
const controlledBy = ({ apiVersion, kind }) => ({
  ownerReferences: [{ apiVersion, kind, name: 'web', uid: kind, controller: true }],
});
const writtenBy = (manager, operation) => ({
  managedFields: [{ manager, operation, fieldsV1: { 'f:spec': { 'f:replicas': {} } } }],
});
const web = (metadata) => object('apps/v1', 'Deployment', metadata);

async function forecast(live, others, field = 'replicas') {
  const ofKind = ({ kind }) => others.filter((other) => other.kind === kind);
  const parents = await parentsOf(live, {
    served: async () => ({ subresources: ['scale'] }),
    get: async (ref) => ofKind(ref)[0],
    list: async (kind) => ofKind(kind),
  });
  const change = {
    op: 'replace',
    pointer: `/spec/${field}`,
    path: ['f:spec', `f:${field}`],
    after: 9,
    takenFrom: [],
  };
  const { verdict, by, preventedBy } = withForecasts(live, parents, [change], { shape: {} })[0].forecast;
  return [verdict, by, preventedBy].filter(Boolean).join(', ');
}

const scaledObject = (annotations) =>
  object('keda.sh/v1alpha1', 'ScaledObject', { annotations }, { scaleTargetRef: { name: 'web' } });
const hpa = (metadata) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', metadata, {
    scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
    maxReplicas: 3,
  });

test('KEDA speaks for its HPA, and is found while it is paused and has none', async () => {
  const running = [scaledObject(), hpa(controlledBy(scaledObject()))];
  expect(await forecast(web(), running)).toBe('reverted, ScaledObject web, keda');
  expect(await forecast(web(), running, 'paused')).toBe('stays');
  expect(await forecast(web(), [scaledObject({ 'autoscaling.keda.sh/paused': 'true' })])).toBe('stays');
});

test('no switch is offered when a second reconciler would revert the change anyway', async () => {
  const labels = {
    'resourceset.fluxcd.controlplane.io/name': 'web',
    'resourceset.fluxcd.controlplane.io/namespace': 'shop',
  };
  const live = web({ labels, ...writtenBy('flux-operator', 'Apply') });
  const set = object('fluxcd.controlplane.io/v1', 'ResourceSet');
  expect(await forecast(live, [set])).toBe('reverted, ResourceSet web, flux-operator');
  expect(await forecast(live, [set, hpa()])).toBe('reverted, HorizontalPodAutoscaler web');
});

test("Helm 3's claim may be a default, but what it never wrote stays", async () => {
  const live = web({ annotations: { 'meta.helm.sh/release-name': 'shop' }, ...writtenBy('helm', 'Update') });
  expect(await forecast(live, [])).toBe('unknown, Helm release shop');
  expect(await forecast(live, [], 'paused')).toBe('stays');
});

test.each([
  ['reverted', {}],
  ['unknown', { ignoreApplicationDifferences: [{ jsonPointers: ['/spec/project'] }] }],
])('an edit of an Application is %s under an ApplicationSet with %j', async (verdict, spec) => {
  const set = object('argoproj.io/v1alpha1', 'ApplicationSet', {}, spec);
  const application = object(set.apiVersion, 'Application', controlledBy(set));
  expect(await forecast(application, [set], 'project')).toBe(`${verdict}, ApplicationSet web`);
});

test("a controller that is paused by a switch of the user's own is said to be paused", async () => {
  const backup = object('example.org/v1', 'Backup', {}, { suspend: true });
  const live = web(controlledBy(backup));
  const parents = await parentsOf(live, { served: async () => undefined, get: async () => backup });
  const own = {
    id: 'own',
    kind: 'stop',
    kinds: { 'example.org': ['Backup'] },
    field: '/spec/suspend',
    value: true,
  };
  const change = { op: 'replace', pointer: '/spec/paused', path: ['f:spec', 'f:paused'], takenFrom: [] };
  const [{ forecast: result }] = withForecasts(live, parents, [change], { shape: {}, definitions: [own] });
  expect(result).toMatchObject({
    verdict: 'unknown',
    reason: expect.stringContaining('Backup web is paused'),
  });
});

test('a change beside a field whose next apply was not tried is not said to stay', () => {
  const [taken, beside, elsewhere] = [
    ['blocks', 'f:spec', 'f:a'],
    ['stays', 'f:spec', 'f:b'],
    ['stays', 'f:metadata', 'f:labels'],
  ].map(([verdict, ...path]) => ({ id: path.join(), path, forecast: { verdict, reason: '' } }));
  const untried = [{ owner: { manager: 'git', operation: 'Apply' }, restored: [taken] }];
  const verdicts = withUntried([taken, beside, elsewhere], untried).map(({ forecast }) => forecast.verdict);
  expect(verdicts).toEqual(['blocks', 'unknown', 'stays']);
});
