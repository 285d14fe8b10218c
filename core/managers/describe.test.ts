import { expect, test } from 'vitest';
import { describeOwner } from './describe.ts';

test.each([
  ['kustomize-controller', 'Apply', undefined, 'Flux', false],
  ['kadastre-edit', 'Apply', undefined, 'Kadastre', true],
  ['kube-controller-manager', 'Update', 'scale', 'autoscaler', false],
  ['kube-controller-manager', 'Update', 'status', 'Kubernetes', false],
  ['kubectl', 'Update', 'scale', 'kubectl scale', true],
  ['kubectl', 'Apply', undefined, 'kubectl apply', true],
  ['kubectl-edit', 'Update', undefined, 'kubectl edit', true],
  ['keda', 'Update', 'scale', 'keda', false],
  ['constructor', 'Update', undefined, 'constructor', false],
  ['', 'Update', undefined, 'unnamed', false],
])('%j by %s through %s is %j', (manager, operation, subresource, name, person) => {
  expect(describeOwner({ manager, operation, subresource })).toMatchObject({ name, person });
});
