import { expect, test } from 'vitest';
import { isWrittenBy } from '#core/reconcilers/parent.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';
import { TOOLS } from '#core/reconcilers/tools.ts';
import { describeOwner } from './describe.ts';

test.each([
  ['kustomize-controller', 'Apply', undefined, 'Flux', false],
  ['flux-operator', 'Apply', undefined, 'Flux Operator', false],
  ['deploy@server-1', 'Update', undefined, 'k3s add-on', false],
  ['deploy', 'Update', undefined, 'deploy', false],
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

const ownerFor = ({ manager, subresource }) => ({ manager, operation: 'Update', subresource });

test.for(MANAGERS)('no other description hides that of $manager as $name', (each) => {
  expect(describeOwner(ownerFor(each))).toEqual({
    name: each.name,
    about: each.about,
    person: !!each.person,
  });
});

test('every tool that reconciles describes the manager that it writes as', () => {
  const described = MANAGERS.filter(({ reconciles }) => reconciles).map(ownerFor);
  const undescribed = TOOLS.flatMap(({ reconcilers = [] }) => reconcilers).filter(
    (type) => !described.some((owner) => isWrittenBy({ type }, owner)),
  );
  expect(undescribed.flatMap(({ kinds }) => kinds)).toEqual([]);
});
