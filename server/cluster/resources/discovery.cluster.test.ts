import { expect, test } from 'vitest';
import { client, installCrd, kubeconfig } from '#test/cluster.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { discover, findResource, findServed, resolveType } from './discovery.ts';

test('each kind is listed once at its preferred version, and other versions are still found', async () => {
  const kind = 'HorizontalPodAutoscaler';
  expect((await discover(client)).resources.filter((resource) => resource.kind === kind)).toMatchObject([
    { apiVersion: 'autoscaling/v2', shortNames: ['hpa'], namespaced: true, subresources: ['status'] },
  ]);
  expect(await findResource(client, { apiVersion: 'autoscaling/v1', kind })).toMatchObject({
    apiVersion: 'autoscaling/v1',
  });
});

test.for([
  ['deploy', 'apps/v1 Deployment'],
  ['Deployment', 'apps/v1 Deployment'],
  ['deployments.apps', 'apps/v1 Deployment'],
  ['hpa.v1.autoscaling', 'autoscaling/v1 HorizontalPodAutoscaler'],
  ['events', 'v1 Event'],
  ['pods.v1.', 'v1 Pod'],
  ['events.events.k8s.io', 'events.k8s.io/v1 Event'],
  ['ing.networking', 'networking.k8s.io/v1 Ingress'],
])('the type %s is %s', async ([type, expected]) => {
  const { apiVersion, kind } = await resolveType(client, type);
  expect(`${apiVersion} ${kind}`).toBe(expected);
});

test.for(['nothing', 'deploy.batch', ''])('the type %j is refused', async (type) => {
  await expect(resolveType(client, type)).rejects.toThrow(`no resource type "${type}"`);
});

test('a kind that was installed after discovery is found', async () => {
  const early = openContexts({ kubeconfig }).client();
  await discover(early);
  const other = openContexts({ kubeconfig }).client();
  const latecomer = { apiVersion: 'discovery.test.kadastre/v2', kind: 'Latecomer' };
  expect(await findServed(other, latecomer)).toBeUndefined();
  await installCrd({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'latecomers.discovery.test.kadastre' },
    spec: {
      group: 'discovery.test.kadastre',
      scope: 'Cluster',
      names: { kind: 'Latecomer', plural: 'latecomers' },
      versions: [
        { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } },
      ],
    },
  });
  expect(await resolveType(early, 'latecomer')).toMatchObject({ kind: 'Latecomer', namespaced: false });
  expect(await findServed(other, latecomer)).toMatchObject({ apiVersion: 'discovery.test.kadastre/v1' });
});
