import { expect, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { viewOf } from '#core/pause/view.ts';
import { chainOf } from './chain.ts';

const appliedBy = (name) => ({
  labels: { 'kustomize.toolkit.fluxcd.io/name': name, 'kustomize.toolkit.fluxcd.io/namespace': 'ns' },
});
const controlledBy = (kind, name, uid = name) => ({
  ownerReferences: [{ apiVersion: 'apps/v1', kind, name, uid, controller: true }],
});
const object = (kind, name, metadata, rest) => ({
  apiVersion: kind === 'Kustomization' ? 'kustomize.toolkit.fluxcd.io/v1' : 'apps/v1',
  kind,
  metadata: { namespace: 'ns', name, uid: name, ...metadata },
  ...rest,
});

async function view(...objects) {
  const get = async ({ name }) => {
    const found = objects.find(({ metadata }) => metadata.name === name);
    if (!found) throw new Failure(name === 'secret' ? 'forbidden' : 'not-found', 'No.');
    return found;
  };
  return viewOf(objects[0], await chainOf(objects[0], { get, served: async () => undefined }));
}

const chain = async (...objects) =>
  (await view(...objects)).reconcilers.map(({ depth, ref, state }) => `${depth} ${ref.name} ${state}`);

test('climbs through controllers and Kustomizations, and ends at one that applies itself', async () => {
  const failing = { status: { conditions: [{ type: 'Ready', status: 'False' }] } };
  expect(
    await chain(
      object('ReplicaSet', 'rs', controlledBy('Deployment', 'web')),
      object('Deployment', 'web', appliedBy('apps')),
      object('Kustomization', 'apps', appliedBy('root'), { spec: { suspend: true } }),
      object('Kustomization', 'root', appliedBy('root'), failing),
    ),
  ).toEqual(['1 web active', '2 apps paused', '3 root failing']);
});

test('goes round a cycle once', async () => {
  const pair = [object('Kustomization', 'a', appliedBy('b')), object('Kustomization', 'b', appliedBy('a'))];
  expect(await chain(...pair)).toEqual(['1 b active', '2 a active']);
});

test('says which parent is missing, replaced or forbidden', async () => {
  expect(await chain(object('Deployment', 'web', appliedBy('gone')))).toEqual(['1 gone missing']);
  expect(await chain(object('Deployment', 'web', appliedBy('secret')))).toEqual(['1 secret forbidden']);
  const orphan = object('ReplicaSet', 'rs', controlledBy('Deployment', 'web', 'an earlier uid'));
  expect(await chain(orphan, object('Deployment', 'web'))).toEqual(['1 web missing']);
});

test("Flux's labels name no reconciler where a controller copied them", async () => {
  const slice = object('EndpointSlice', 'slice', { ...appliedBy('apps'), ...controlledBy('Service', 'web') });
  expect(await chain(slice, object('Service', 'web'))).toEqual(['1 web active']);
});

test('a Kustomization offers to stop itself first, and shows its interval for people', async () => {
  const { switches, reconcilers } = await view(
    object('Kustomization', 'apps', appliedBy('root')),
    object('Kustomization', 'root', {}, { spec: { interval: '1h30m0s' } }),
  );
  expect(switches.map(({ id, kind, on }) => `${id} ${kind} ${on.name}`)).toEqual([
    'flux-suspend stop apps',
    'flux-object protect apps',
  ]);
  expect(reconcilers[0].interval).toBe('1 h 30 min');
});

test('a label that may name an Application counts when the lookup fails, and not when it finds none', async () => {
  const labelled = object('Deployment', 'web', { labels: { 'app.kubernetes.io/instance': 'shop' } });
  const served = async ({ kind }) => (kind === 'Application' ? { subresources: [] } : undefined);
  const down = () => Promise.reject(new Failure('unavailable', 'No.'));
  expect(await chainOf(labelled, { served, list: down })).toMatchObject([
    { unread: { state: 'unreachable' } },
  ]);
  expect(await chainOf(labelled, { served, list: async () => [] })).toEqual([]);
});
