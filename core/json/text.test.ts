import { expect, test, vi } from 'vitest';
import { parseJson } from './text.ts';

test.each([
  ['9007199254740991', Number.MAX_SAFE_INTEGER],
  ['9007199254740992', 2n ** 53n],
  ['{"a":[null,{"b": -9223372036854775808}]}', { a: [null, { b: -(2n ** 63n) }] }],
  ['[0.12345678901234567,9007199254740993]', [0.12345678901234566, 2n ** 53n + 1n]],
  [
    '{"a":"\\\\","b":"\\",9007199254740993,","b2":9007199254740993}',
    { a: '\\', b: '",9007199254740993,', b2: 2n ** 53n + 1n },
  ],
  ['{"a":1,"a":9007199254740993,"b":1e21}', { a: 2n ** 53n + 1n, b: 1e21 }],
])('%s keeps every digit', (text, expected) => {
  expect(parseJson(text)).toEqual(expected);
});

test.each([
  ['an image digest', { image: `shop/api@sha256:${'1234567890'.repeat(6)}abcd` }],
  ['JSON in an annotation', { note: '{"nanoseconds":1700000000000000000}' }],
  ['a long number that is safe', { microseconds: 1_700_000_000_000_000 }],
])('%s is parsed only once', (_, value) => {
  const parse = vi.spyOn(JSON, 'parse');
  expect(parseJson(JSON.stringify(value))).toEqual(value);
  expect(parse).toHaveBeenCalledOnce();
  parse.mockRestore();
});
