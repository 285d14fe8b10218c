import { expect, test } from 'vitest';
import { RESERVED_PALETTE, withOwners } from './owner-palette.ts';

test('an owner that appears takes a new colour and moves no other', () => {
  const before = withOwners(RESERVED_PALETTE, ['Helm']);
  const after = withOwners(before, ['Argo CD', 'Helm']);
  expect(after.get('Helm')).toBe(before.get('Helm'));
  expect(new Set(after.values()).size).toBe(after.size);
});
