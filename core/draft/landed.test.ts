import { expect, test } from 'vitest';
import { hasLanded } from './landed.ts';

const changes = [
  { op: 'replace', path: ['f:a'], before: 1, after: 2 },
  { op: 'remove', path: ['f:b'], before: 1 },
];

test.each([
  ['a: 2\nc: 9\n', true],
  ['a: 1\nb: 1\nc: 9\n', false],
  ['a: 3\n', undefined],
])('with %j in the cluster, the answer is %s', (yaml, expected) => {
  expect(hasLanded(changes, { yaml, shape: {} })).toBe(expected);
});

test('a hidden value tells nothing', () => {
  const hidden = [{ op: 'replace', path: ['f:a'], before: '<hidden>', after: '<hidden>' }];
  expect(hasLanded(hidden, { yaml: 'a: <hidden>\n', shape: {} })).toBeUndefined();
});
