import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describePath } from '#core/fields/path.ts';
import { diff } from './diff.ts';
import { merge } from './merge.ts';
import { revert } from './revert.ts';

const shape = { fields: { env: { keys: ['name'] }, tags: { set: true }, selector: { atomic: true } } };
const env = (...names) => ({ env: names.map((name) => ({ name })) });
const overlapsOf = (...versions) => merge(...versions, shape).overlaps.map(({ path }) => describePath(path));

describe('merge', () => {
  test.each([
    ['both append', env('A'), env('A', 'M'), env('A', 'T'), env('A', 'T', 'M')],
    ['I insert, they append', env('A'), env('M', 'A'), env('A', 'T'), env('M', 'A', 'T')],
    ['I reorder, they remove', env('A', 'B', 'C'), env('C', 'B', 'A'), env('A', 'C'), env('C', 'A')],
    ['they reorder, I append', env('A', 'B'), env('A', 'B', 'M'), env('B', 'A'), env('B', 'A', 'M')],
    [
      'both add to a set',
      { tags: ['a'] },
      { tags: ['a', 'm'] },
      { tags: ['t', 'a'] },
      { tags: ['t', 'a', 'm'] },
    ],
    [
      'they drop the last label',
      { labels: { a: '1' } },
      { labels: { a: '1', m: '2' } },
      {},
      { labels: { m: '2' } },
    ],
    ['other lines of a file', { f: 'a\nb\n' }, { f: 'M\nb\n' }, { f: 'a\nT\n' }, { f: 'M\nT\n' }],
    ['both create a map', {}, { free: { m: 1 } }, { free: { t: 2 } }, { free: { m: 1, t: 2 } }],
  ])('%s', (_, base, mine, theirs, merged) => {
    expect(merge(base, mine, theirs, shape)).toEqual({ merged, overlaps: [] });
  });

  test.each([
    ['one value', { a: 1 }, { a: 2 }, { a: 3 }, 'a'],
    [
      'an atomic map',
      { selector: { a: 1 } },
      { selector: { a: 1, m: 1 } },
      { selector: { a: 2 } },
      'selector',
    ],
    ['one line of a file', { f: 'a\nb\n' }, { f: 'M\nb\n' }, { f: 'T\nb\n' }, 'f'],
    ['an atomic list', { args: [1] }, { args: [1, 2] }, { args: [0, 1] }, 'args'],
    [
      'an item that they removed',
      env('A', 'B'),
      { env: [{ name: 'A', value: 'm' }, { name: 'B' }] },
      env('B'),
      'env[A]',
    ],
    ['a map that they removed', { probe: { a: 1 } }, { probe: { a: 1, m: 1 } }, {}, 'probe'],
    ['two different reorders', env('A', 'B', 'C'), env('B', 'A', 'C'), env('A', 'C', 'B'), 'env'],
  ])('an overlap on %s', (_, base, mine, theirs, field) => {
    expect(overlapsOf(base, mine, theirs)).toEqual([field]);
  });
});

describe('on random objects', () => {
  const key = fc.constantFrom('a', 'b', 'example.org/a.b', 'f:x', 't~1', '__proto__', 'constructor');
  const map = fc.array(fc.tuple(key, fc.constantFrom(1, '1', null, 2n ** 60n))).map(Object.fromEntries);
  const item = fc.record({ name: key, value: fc.nat(2), labels: map }, { requiredKeys: ['name'] });
  const fields = {
    labels: map,
    selector: map,
    tags: fc.uniqueArray(key),
    env: fc.uniqueArray(item, { selector: ({ name }) => name }),
  };
  const object = fc.record(fields, { requiredKeys: [] });
  const holds = (property) =>
    fc.assert(fc.property(object, object, object, property), { seed: 1, numRuns: 500 });

  test('a merge keeps each of my changes, and each of theirs that does not overlap', () =>
    holds((base, mine, theirs) => {
      const { merged, overlaps } = merge(base, mine, theirs, shape);
      const edits = (to) =>
        diff(base, to, shape).filter(({ op, before, after }) => op === 'replace' && before !== after);
      for (const kept of [...edits(mine), ...(overlaps.length > 0 ? [] : edits(theirs))]) {
        expect(edits(merged).map(({ path, after }) => [path, after])).toContainEqual([kept.path, kept.after]);
      }
    }));

  test('reverting every difference leaves none but of order', () =>
    holds((base, draft) => {
      const reverted = diff(base, draft, shape)
        .filter(({ op }) => op !== 'reorder')
        .reduce((text, { path }) => revert(text, base, shape, path), draft);
      expect(diff(base, reverted, shape).filter(({ op }) => op !== 'reorder')).toEqual([]);
    }));
});

test('a reverted removal goes back to its place', () => {
  expect(revert(env('A', 'C', 'M'), env('A', 'B', 'C'), shape, ['f:env', 'k:{"name":"B"}'])).toEqual(
    env('A', 'B', 'C', 'M'),
  );
});
