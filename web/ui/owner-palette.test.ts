import { expect, test } from 'vitest';
import { RESERVED_PALETTE, withOwners } from './owner-palette.ts';

test('an owner that appears takes a new colour and moves no other', () => {
  const before = withOwners(RESERVED_PALETTE, ['Helm']);
  const after = withOwners(before, ['Argo CD', 'Helm']);
  expect(after.get('Helm')).toBe(before.get('Helm'));
  expect(new Set(after.values()).size).toBe(after.size);
});

test('the commonest owners have the first colours', () => {
  expect([...RESERVED_PALETTE.keys()]).toEqual(['Flux', 'autoscaler', 'Kadastre']);
});

test('twelve owners have twelve colours', () => {
  const teams = Array.from({ length: 11 }, (_, index) => `team-${index}`);
  const palette = withOwners(RESERVED_PALETTE, teams);
  expect(new Set(['Flux', ...teams].map((name) => palette.get(name))).size).toBe(12);
});
