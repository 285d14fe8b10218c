import { expect, test } from 'vitest';
import { sectionsOf } from './sections.ts';

test('a tool has a section where its kinds are served, between the built-in ones', () => {
  const served = [
    { apiVersion: 'v1', kind: 'Node' },
    { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Machine' },
    { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease' },
    { apiVersion: 'app.k8s.io/v1beta1', kind: 'Application' },
    { apiVersion: 'v1', kind: 'Service' },
  ];
  expect(sectionsOf(served).map(({ title }) => title)).toEqual(['Network', 'Flux', 'Cluster API', 'Cluster']);
});
