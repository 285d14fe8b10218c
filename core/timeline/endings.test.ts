import { expect, test } from 'vitest';
import { isSetFromSource, switchesAgainst } from './endings.ts';

const flux = { manager: 'kustomize-controller', value: 2 };
const controller = { manager: 'kube-controller-manager', value: 4 };
const autoscaler = { ...controller, writer: { manager: controller.manager, subresource: 'scale' } };
const script = { manager: 'night-scaler', value: 4 };
const switches = [
  { id: 'flux-object', kind: 'protect' },
  { id: 'keda', kind: 'protect' },
  { id: 'deployment', kind: 'stop' },
];

test.each([
  ['Flux', [flux, script], ['flux-object'], true],
  ['an autoscaler', [autoscaler, script], ['keda'], false],
  ['both', [flux, autoscaler], ['flux-object', 'keda'], true],
  ['a built-in controller and a script', [controller, script], [], false],
])('against %s, only what stops a side is offered', (_, sides, ids, canDrop) => {
  expect(switchesAgainst(sides, switches).map(({ id }) => id)).toEqual(ids);
  expect(isSetFromSource({ sides })).toBe(canDrop);
});
