import fc from 'fast-check';
import { expect, test } from 'vitest';
import { json } from '#test/json-arbitraries.ts';
import { MAX_DEPTH } from './limits.ts';
import { readYaml } from './read.ts';
import { writeYaml } from './write.ts';

test('keeps the order of keys, and indents lists', () => {
  const value = { z: [{ name: 'a', args: ['--port=80', ['x']] }], a: {}, list: [], none: null };
  expect(writeYaml(value)).toBe(
    'z:\n  - name: a\n    args:\n      - --port=80\n      - - x\na: {}\nlist: []\nnone: null\n',
  );
});

test.each([
  ['on', '"on"'],
  ['1e3', '"1e3"'],
  ['007', '"007"'],
  ['2024-01-01', '"2024-01-01"'],
  ['', '""'],
  ['space ', '"space "'],
  ['shop/api:2.4', 'shop/api:2.4'],
  ['<hidden>', '<hidden>'],
  ['{"a":1}', `'{"a":1}'`],
  ['word '.repeat(60).trim(), 'word '.repeat(60).trim()],
  ['a \nb', '|-\n  a \n  b'],
  ['a\n', '|\n  a'],
  ['a\n\n', '|+\n  a\n'],
  [' a\n', '|2\n   a'],
  ['a\r\n', '"a\\r\\n"'],
  ['a\r\n  b\r\n', '"\\\n  a\\r\\n\\\n  \\  b\\r\\n\\\n  "'],
  ['a\u2028\x85\u202e', '"a\\u2028\\u0085\\u202e"'],
  [9007199254740995n, '9007199254740995'],
])('writes %o as %j', (value, text) => {
  expect(writeYaml({ key: value })).toBe(`key: ${text}\n`);
});

test('any value reads back exactly, with either kind of line end', () => {
  const property = fc.property(json, fc.constantFrom('\n', '\r\n'), (value, lineEnd) => {
    expect(readYaml(writeYaml(value).replaceAll('\n', lineEnd))).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('refuses nesting that could not be read back', () => {
  const nested = (depth: number) => (depth === 0 ? 1 : [nested(depth - 1)]);
  expect(readYaml(writeYaml(nested(MAX_DEPTH)))).toEqual(nested(MAX_DEPTH));
  expect(() => writeYaml(nested(MAX_DEPTH + 1))).toThrow(/nested deeper/);
});
