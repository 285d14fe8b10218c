import { expect, test } from 'vitest';
import { hiddenIn, scrub } from './scrub.ts';

const secretWith = (...values) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  data: Object.fromEntries(values.map((value, key) => [key, Buffer.from(value).toString('base64')])),
});
const scrubbed = (text, ...values) => scrub(text, hiddenIn([secretWith(...values)]));

test.each([
  ['as it is', 'a&b<c>"d', 'a&b<c>"d'],
  ['as base64', 'hunter2', 'aHVudGVyMg=='],
  ["by Go's JSON", 'a&b<c>"d', String.raw`a\u0026b\u003cc\u003e\"d`],
  ["by Go's JSON, then by %q", 'a&b<c>"d', String.raw`a\\u0026b\\u003cc\\u003e\\\"d`],
  ['by %q', 'pa\u0001ss\u0007\u00a0é', String.raw`pa\x01ss\a\u00a0é`],
  ['as bytes, by %v', 'abc', '[97 98 99]'],
  ['without its newline', 'hunter2\n', 'hunter2'],
  ['cut short', 'correct-horse-battery-staple', 'correct-horse-batt'],
  ['as a short word', '4821', '4821'],
])('a value is hidden when it is quoted %s', (_, value, quote) => {
  expect(scrubbed(`got ${quote}, twice: ${quote}`, value)).toBe('got <hidden>, twice: <hidden>');
});

test('values that overlap or begin alike leave nothing of each other', () => {
  expect(scrubbed('(abcdefghi)', 'abcdef', 'defghi')).toBe('(<hidden>)');
  const [old, next] = ['postgres://app.internal/old', 'postgres://app.internal/new'];
  expect(scrubbed(`${old} to ${next}`, old, next)).toBe('<hidden> to <hidden>');
});

test('a short value leaves the words around it alone', () => {
  const text = '1 administrator is on call';
  expect(scrubbed(text, '1', 'on', 'admin', '')).toBe(text);
});

test('an annotation that copies an earlier value is hidden whole', () => {
  const copy = '{"stringData":{"password":"earlier"}}';
  const secret = { ...secretWith('present'), metadata: { annotations: { copy, team: 'payments' } } };
  expect(scrub(JSON.stringify(secret.metadata.annotations), hiddenIn([secret]))).toBe(
    '{"copy":"<hidden>","team":"payments"}',
  );
});
