import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { difference, fromFieldsV1, has, pathsOf, setOf, toFieldsV1, union } from './field-set.ts';
import { ownedFields } from './owned-fields.ts';
import { canonicalSegment, describePath, fieldSegment, keySegment, pathId, valueSegment } from './path.ts';

const name = fc.oneof(
  fc.constantFrom('.', 'a.b', 'f:x', 't~1', 'a/b', '__proto__', '<&>'),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const segment = fc.oneof(
  name.map(fieldSegment),
  name.map(valueSegment),
  name.map((value) => keySegment({ name: value, port: 80 })),
);
const paths = fc.array(fc.array(segment, { minLength: 1, maxLength: 4 }), { maxLength: 8 });
const ids = (list) => [...new Set(list.map(pathId))].toSorted();
const check = (property) => fc.assert(property, { seed: 1, numRuns: 300 });

test('any set survives FieldsV1', () =>
  check(
    fc.property(paths, (members) => {
      const stored = JSON.parse(JSON.stringify(toFieldsV1(setOf(members))));
      expect(ids(pathsOf(fromFieldsV1(stored)))).toEqual(ids(members));
    }),
  ));

test('union and difference are those of plain sets', () =>
  check(
    fc.property(paths, paths, (a, b) => {
      const both = union(setOf(a), setOf(b));
      expect(ids(pathsOf(both))).toEqual(ids([...a, ...b]));
      expect(ids(pathsOf(difference(both, setOf(b))))).toEqual(ids(a.filter((path) => !has(setOf(b), path))));
    }),
  ));

test('any keys survive a pointer', () =>
  check(
    fc.property(fc.array(name), (steps) => {
      expect(fromPointer(toPointer(steps))).toEqual(steps);
    }),
  ));

test("Go's spelling of a key equals ours", () => {
  expect(canonicalSegment('k:{"port":80, "name":"\\u003ca\\u003e"}')).toBe(
    keySegment({ name: '<a>', port: 80 }),
  );
});

test('a key that cannot be read spoils only itself', () =>
  check(
    fc.property(fc.constantFrom('k:', 'v:', 'i:', 'x:', ''), fc.string(), (prefix, garbage) => {
      const fieldsV1 = { 'f:data': { 'f:a': {}, [`${prefix}?${garbage}`]: {} } };
      const object = {
        metadata: { managedFields: [{ manager: 'git', operation: 'Apply', fieldsV1 }] },
        data: { a: '1' },
      };
      expect(ownedFields(object, {}).map(({ pointer }) => pointer)).toEqual(['/data/a']);
      expect(pathsOf(fromFieldsV1(fieldsV1)).map(describePath)).toHaveLength(2);
    }),
  ));
