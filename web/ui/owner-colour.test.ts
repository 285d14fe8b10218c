import { expect, test } from 'vitest';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { writerName } from '#core/timeline/shown/words.ts';
import { colourOf } from './owner-colour.ts';

const colourOfManager = (manager) => colourOf(describeOwner({ manager, operation: 'Update' }).name);
const TOOLS = ['kustomize-controller', 'helm-controller', 'helm', 'argocd-controller', 'kadastre-edit'];

test('the managers that commonly meet all differ', () => {
  const kubectl = ['edit', 'client-side-apply', 'set', 'patch', 'rollout'].map((each) => `kubectl-${each}`);
  const colours = [...TOOLS, ...kubectl, 'kube-controller-manager'].map(colourOfManager);
  expect(new Set([...colours, colourOf('autoscaler')]).size).toBe(colours.length + 1);
});

test('no stranger looks like a tool, and strangers use all the other colours', () => {
  const strangers = new Set(Array.from({ length: 200 }, (_, index) => colourOf(`team-${index}`)));
  expect(TOOLS.map(colourOfManager).filter((colour) => strangers.has(colour))).toEqual([]);
  expect(strangers.size).toBe(8);
});

test('a pause has one colour under its two names', () => {
  expect(colourOf(writerName({ manager: PAUSE_MANAGER }))).toBe(colourOfManager(PAUSE_MANAGER));
});
