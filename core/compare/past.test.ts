import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffManifests } from '#core/edit/diff.ts';
import { toPointer } from '#core/json/pointer.ts';
import { differencesBetween } from './differences.ts';
import { manifestBefore } from './past.ts';

const shape = { fields: { items: { keys: ['name'] }, tags: { set: true } } };
const word = fc.constantFrom('a', 'b', 'c', 'd');
const map = fc.dictionary(word, word, { minKeys: 1, noNullPrototype: true });
const item = fc.record(
  { name: word, size: fc.nat(2), map },
  { requiredKeys: ['name'], noNullPrototype: true },
);
const version = fc.record(
  {
    metadata: fc.constant({ name: 'it' }),
    items: fc.uniqueArray(item, { selector: ({ name }) => name, minLength: 1 }),
    tags: fc.uniqueArray(word, { minLength: 1 }),
    whole: fc.array(word),
    map,
  },
  { requiredKeys: ['metadata'], noNullPrototype: true },
);

const entryOf = (before, after) => ({
  event: 'changed',
  changes: diffManifests(before, after, shape).map((each) => ({ ...each, pointer: toPointer(each.steps) })),
});

test('taking changes back out gives the version before them, in its order', () => {
  fc.assert(
    fc.property(fc.array(version, { minLength: 2, maxLength: 5 }), (versions) => {
      const entries = versions.slice(1).map((after, index) => entryOf(versions[index], after));
      expect(manifestBefore(versions.at(-1), entries.toReversed(), shape)).toEqual(versions[0]);
    }),
    { seed: 20, numRuns: 500 },
  );
});

test('a value that was not kept is listed, and cannot be brought back', () => {
  const live = { metadata: { name: 'it' }, map: { a: 'now' } };
  const changes = [{ op: 'replace', path: ['f:map', 'f:a'], pointer: '/map/a', withheld: 'size' }];
  const [difference] = differencesBetween(live, manifestBefore(live, [{ changes }], shape), shape);
  expect(difference).toMatchObject({ live: 'now', obstacle: expect.stringContaining('not kept') });
  expect(difference.bring).toBeUndefined();
});

test('there is no version from before the object was created', () => {
  expect(() => manifestBefore({}, [{ event: 'created', changes: [] }], shape)).toThrow('created after');
});
