import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { awkwardText } from '#test/json-arbitraries.ts';
import { MAX_DEPTH, OBJECT_LIMITS } from './limits.ts';
import { readYaml, readYamlDocuments } from './read.ts';
import { mapYaml } from './source-map.ts';

function failureOf(text: string) {
  try {
    readYaml(text);
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error.toBody();
    throw error;
  }
}

test('reads octal modes, dates and every digit of an int64', () => {
  expect(readYaml('mode: 0440\nday: 2024-01-01\nbig: 9007199254740995\nsmall: 3')).toEqual({
    mode: 288,
    day: '2024-01-01',
    big: 9007199254740995n,
    small: 3,
  });
});

test('keys that JavaScript treats specially are ordinary keys', () => {
  const { data } = readYaml('a: &a {__proto__: {x: 1}}\ndata: {<<: *a, constructor: b}');
  expect(Object.keys(data)).toEqual(['__proto__', 'constructor']);
  expect(data.x).toBeUndefined();
});

test('a text with no document is null', () => {
  expect(['', '# note', '---\n'].map(readYaml)).toEqual([null, null, null]);
});

test('of a repeated key the last counts, however it is spelled, and a warning names both lines', () => {
  const { value, warnings, linesOf } = mapYaml('a:\n  on: 1\n  b: 2\n  "true": 3');
  expect(value).toEqual({ a: { true: 3, b: 2 } });
  expect(warnings).toEqual([{ line: 2, message: expect.stringContaining('set again on line 4') }]);
  expect(linesOf(['a', 'true'])).toEqual({ start: 4, end: 4 });
});

describe('errors', () => {
  test.each([
    ['a: 1\nb: "hunter2\nc: 3\nd: 4\n', 2, /quote is not closed/],
    ['a: 1\nb: "hunter2\\q"', 2, /backslash/],
    ['a:\n\tb: hunter2', 2, /tab/],
    ['a:\n    b: 1\n  c: hunter2', 3, /indentation/],
    ['a: 1\nb: hunter2: x', 2, /key starts inside/],
    ['a: 1\nb:hunter2\nc: 1', 2, /no colon/],
    ['a: 1\nb: *hunter2', 2, /alias/],
    ['a: 1\nb: !hunter2', 2, /tag/],
    ['a: 1\nb: !hunter!2 x', 2, /tag/],
    ['a: 1\nb: !!binary hunter22', 2, /tag/],
    ['a: 1\nb: @hunter2', 2, /reserves/],
    ['a: 1\nb: |hunter2', 2, /next line/],
    ['a: 1\nb: [hunter2,\n  [c]\n\nd: 1', 2, /bracket is not closed/],
    ['a: 1\nb: {{ hunter2 }}', 2, /starts with \{\{/],
    ['a: 1\n3.14159265: hunter2', 2, /rounded/],
    ['a: 1\r\nb: hunter2\x1b', 2, /control character/],
    ['a: 1\nb: "hunter2\nc: 3\nd: "4"\n', 2, /quote is not closed/],
    ['{\n  "a": 1,\n  "b": "hunter2"\n  "c": 2\n}', 4, /comma/],
    ['- a:\n  -\n- b: hunter2', 2, /empty item/],
    ['a: 1\nb: "hunter2\n"c": 3', 2, /quote is not closed/],
    ['a:\u00a0hunter2\nb: 1', 1, /no-break space/],
    ['a: 1\nb:\u00a0hunter2\nc: 1', 2, /no-break space/],
    ['```yaml\na: hunter2\n```', 1, /code fence/],
    ['a: 1\nb: {c:hunter2}', 2, /no colon/],
    ['a: 1\n---\n\ufeffb: 1\nc: @hunter2', 4, /reserves/],
    ['a: 1\n---\nb: hunter2', 3, /second document/],
  ])('%j names its line and cause, and no value', (text, line, cause) => {
    const failure = failureOf(text);
    expect(failure).toMatchObject({ code: 'invalid', problems: [{ line }] });
    expect(failure.message).toMatch(cause);
    expect(JSON.stringify(failure)).not.toContain('hunter');
  });

  test('any text gives a value, or a Failure on one of its lines that quotes nothing', () => {
    const piece = fc.oneof(awkwardText, fc.constantFrom('hunter2', ': ', '\n- ', '\na: ', '\n  b: '));
    const texts = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
    const property = fc.property(texts, (text) => {
      const failure = failureOf(text);
      fc.pre(failure !== undefined);
      expect(failure.problems[0].line).toBeGreaterThanOrEqual(1);
      expect(failure.problems[0].line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
      expect(JSON.stringify(failure)).not.toContain('hunter2');
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('limits', () => {
  const levels = (count: number, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

  test.each([
    ['brackets', (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`],
    ['dashes', (depth) => `${'- '.repeat(depth)}1`],
    ['indentation', (depth) => `${levels(depth, (index) => `${' '.repeat(index)}a:`)} 1`],
    [
      'aliases',
      (depth) => `k0: &k0 1\n${levels(depth - 1, (index) => `k${index + 1}: &k${index + 1} [*k${index}]`)}`,
    ],
  ])('nesting by %s is taken up to the limit', (_, nested) => {
    expect(failureOf(nested(MAX_DEPTH))).toBeUndefined();
    for (const depth of [MAX_DEPTH + 1, 5000]) {
      expect(failureOf(nested(depth))).toMatchObject({ code: 'too-large', message: /nested deeper/ });
    }
  });

  test.each(['[', '{a: ', '? ', '- '])('a million %j do not overflow the stack', (opening) => {
    expect(failureOf(opening.repeat(1_000_000)).code).toBe('too-large');
  });

  test('aliases that multiply are refused', () => {
    const doubling = levels(60, (index) => `k${index + 1}: &k${index + 1} [*k${index}, *k${index}]`);
    expect(failureOf(`k0: &k0 text\n${doubling}`).message).toMatch(/keys and values .* aliases/);
    expect(failureOf(`a: &a ${'x'.repeat(2 ** 20)}\nb: [*a, *a, *a, *a, *a]`).message).toMatch(
      /Aliases expand/,
    );
  });

  test('keys and values are taken up to the limit', () => {
    const list = (nodes) => `[${'1,'.repeat(nodes - 1)}]`;
    expect(failureOf(list(OBJECT_LIMITS.nodes))).toBeUndefined();
    expect(failureOf(list(OBJECT_LIMITS.nodes + 1))).toMatchObject({ code: 'too-large' });
  });

  test('text that is too long is refused', () => {
    expect(failureOf('a'.repeat(OBJECT_LIMITS.characters + 1)).message).toMatch(/6 MiB/);
    expect(() => readYamlDocuments('a'.repeat(2 ** 24 + 1))).toThrow(/16 MiB/);
  });
});

describe('source map', () => {
  const text =
    '# top\na:\n  -\n    b: |\n      one\n      two\n\n  # note\n  - &c {d: [1,\n     2]}\ne:\nf: *c\n';

  test.each([
    [['a'], 2, 10],
    [['a', 0], 3, 6],
    [['a', '0', 'b'], 4, 6],
    [['a', 1, 'd', 1], 10, 10],
    [['e'], 11, 11],
    [['f', 'd'], 12, 12],
  ])('%j is on lines %i to %i', (steps, start, end) => {
    expect(mapYaml(text).linesOf(steps)).toEqual({ start, end });
    expect(mapYaml(text.replaceAll('\n', '\r\n')).linesOf(steps)).toEqual({ start, end });
  });

  test('a missing field has no lines, but is near its parent', () => {
    expect(mapYaml(text).linesOf(['a', 1, 'x'])).toBeUndefined();
    expect(mapYaml(text).lineNear(['a', 1, 'x'])).toBe(9);
  });

  test('documents count lines from the start of the text', () => {
    const documents = readYamlDocuments('a: 1\n---\n# none\n---\n\nb: 1\nc: 2\n');
    expect(documents.map(({ line }) => line)).toEqual([1, 6]);
    expect(documents[1].linesOf(['c'])).toEqual({ start: 7, end: 7 });
  });
});
