import { expect, test } from 'vitest';
import { endOf } from './duration.ts';

test.each([
  ['90s', 90],
  ['1h30m', 5400],
  ['1.5h', 5400],
  ['7d', 604_800],
])('%s is %i seconds', (text, seconds) => {
  expect(Date.parse(endOf(text, 0))).toBe(seconds * 1000);
});

test.each(['', '2', '0s', '-1h', '2 h', '5ms', '1w', '366d', 'soon'])('"%s" is refused', (text) => {
  expect(() => endOf(text, 0)).toThrow('A duration');
});
