import { expect, test } from 'vitest';
import { ago, fromNow, listOf } from './words.ts';

const NOW = Date.parse('2026-03-01T12:00:00Z');

test.each([
  ['2026-01-19T12:00:00Z', '41d ago', '41d ago'],
  ['2026-03-01T11:54:30Z', '5m ago', '5m ago'],
  ['2026-03-01T11:59:30Z', 'just now', 'just now'],
  ['2026-03-01T12:00:40Z', 'just now', 'in under a minute'],
  ['2026-03-01T12:05:00Z', 'just now', 'in 5m'],
  ['2026-03-01T13:59:58Z', 'just now', 'in 2h'],
  ['2026-03-01T14:30:00Z', 'just now', 'in 2h 30m'],
  ['2026-03-03T11:20:00Z', 'just now', 'in 1d 23h'],
])('%s is "%s" for an event and "%s" for a deadline', (time, event, deadline) => {
  expect(ago(time, NOW)).toBe(event);
  expect(fromNow(time, NOW)).toBe(deadline);
});

test('a list names no more than asked, and counts the rest', () => {
  expect(listOf(['a', 'b'], 2)).toBe('a and b');
  expect(listOf(['a', 'b', 'c'], 1)).toBe('a and 2 more');
  expect(listOf(['a', 'b', 'c', 'd'], 2)).toBe('a, b, and 2 more');
});
