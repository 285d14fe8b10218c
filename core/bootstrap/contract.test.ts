import { expect, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { crdNameFor, versionInUse } from './contract.ts';
import { concernsBootstrap } from './applies.ts';
import { coreHasAccess } from './access.ts';

test.for([
  ['v1beta2_v1beta1', 'v1beta2'],
  ['v1_v2alpha1_v1beta2', 'v1'],
  ['v1beta10_v1beta2', 'v1beta10'],
  ['edge_v1alpha1', 'v1alpha1'],
])('of the label %s, Cluster API reads %s', ([value, version]) => {
  const versions = value.split('_').map((name) => ({ name, served: true }));
  const labels = { 'cluster.x-k8s.io/v1beta2': value, 'cluster.x-k8s.io/v1beta1': versions[1].name };
  expect(versionInUse({ metadata: { labels }, spec: { versions } })).toBe(version);
});

test.for([
  ['RKE2Config', 'rke2configs'],
  ['JoinPolicy', 'joinpolicies'],
  ['Gateway', 'gateways'],
  ['NodeClass', 'nodeclasses'],
])('the CRD of %s is sought as %s', ([kind, plural]) => {
  expect(crdNameFor('a.io', kind)).toBe(`${plural}.a.io`);
});

const CRD = ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'];

test.for([
  [true, ...CRD, 'talosconfigs.bootstrap.cluster.x-k8s.io', ''],
  [true, ...CRD, 'seeds.acme.io', 'dataSecretName:\n  type: string'],
  [true, ...CRD, 'seedconfigtemplates.acme.io', 'cluster.x-k8s.io/v1beta1: v1'],
  [false, ...CRD, 'machines.cluster.x-k8s.io', 'dataSecretName:'],
  [false, ...CRD, 'awsmachines.infrastructure.cluster.x-k8s.io', 'cluster.x-k8s.io/v1beta1: v1'],
  [false, ...CRD, 'alertmanagerconfigs.monitoring.coreos.com', ''],
  [true, 'cluster.x-k8s.io/v1beta1', 'MachinePool', 'a', ''],
  [true, 'acme.io/v1', 'SeedConfig', 'a', 'apiVersion: cluster.x-k8s.io/v1beta2'],
  [false, 'cluster.x-k8s.io/v1beta2', 'MachineSet', 'a', 'dataSecretName: a'],
  [false, 'bootstrap.cluster.x-k8s.io/v1beta2', 'KubeadmConfigTemplate', 'a', ''],
  [false, 'postgresql.cnpg.io/v1', 'Cluster', 'a', ''],
  [false, 'v1', 'ConfigMap', 'a', 'dataSecretName: a'],
])('the contract applies: %s, to %s %s %s', ([applies, apiVersion, kind, name, text]) => {
  expect(concernsBootstrap({ apiVersion, kind, name }, text)).toBe(applies);
});

const role = (rule) => ({ rules: [{ apiGroups: ['a.io'], resources: ['seeds'], verbs: ['*'], ...rule }] });

test.for([
  ['wildcards', [role({ apiGroups: ['*'], resources: ['*'] })], 'pass'],
  [
    'two roles that add up',
    [role({ verbs: ['get', 'list', 'watch'] }), role({ verbs: ['create', 'delete', 'patch', 'update'] })],
    'pass',
  ],
  ['a role for named objects', [role({ resourceNames: ['one'] })], 'fail'],
  ['a role for another group', [role({ apiGroups: ['b.io'] })], 'fail'],
  ['roles that are hidden', new Failure('forbidden', 'no'), 'warn'],
])("the core controller's access, given %s", ([, roles, result]) => {
  expect(coreHasAccess('a.io', ['seeds'], roles).result).toBe(result);
});
