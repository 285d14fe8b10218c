import { expect, test } from 'vitest';
import { describeSpan, extendedBy } from './countdown.ts';

test.each([
  [0.2, '1 s'],
  [599, '9 min 59 s'],
  [600, '10 min'],
  [7195, '2 h 0 min'],
  [7500, '2 h 5 min'],
  [90_000, '1 d 1 h'],
])('%d seconds read as %s', (seconds, text) => {
  expect(describeSpan(seconds * 1000)).toBe(text);
});

test('an extension adds to what is left, and to nothing once overdue', () => {
  const now = Date.parse('2026-01-01T12:00:00Z');
  expect(extendedBy(30, '2026-01-01T16:00:00Z', now)).toBe('16200s');
  expect(extendedBy(30, '2026-01-01T09:00:00Z', now)).toBe('1800s');
});
