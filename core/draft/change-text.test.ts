import { expect, test } from 'vitest';
import { fieldsPath, keySegment } from '#core/fields/path.ts';
import { shortPath } from '#core/fields/path.ts';
import { diffLines, patchLines, piecesOf } from './change-text.ts';

const shown = (change) => diffLines(change).map(({ sign, text }) => `${sign} ${text}`);

test('a short path starts at the outermost list, or has the last two steps', () => {
  const container = [...fieldsPath('spec', 'template', 'spec', 'containers'), keySegment({ name: 'api' })];
  expect(shortPath([...container, 'f:env', keySegment({ name: 'LOG' })])).toBe('containers[api].env[LOG]');
  expect(shortPath(fieldsPath('metadata', 'labels', 'a.io/b'))).toBe('labels["a.io/b"]');
});

test('values are shown as YAML, so a string cannot pass for a number', () => {
  expect(shown({ before: 1, after: '1' })).toEqual(['- 1', '+ "1"']);
  expect(shown({ after: { name: 'a', value: 2n ** 60n } })).toEqual(['+ name: a', `+ value: ${2n ** 60n}`]);
  expect(shown({ before: null })).toEqual(['- null']);
});

test('a long text shows only the lines around its change', () => {
  const before = Array.from({ length: 50 }, (_, index) => `row ${index + 1}\n`).join('');
  expect(shown({ before, after: before.replace('row 20', 'new') })).toEqual([
    '… line 18',
    '  row 18',
    '  row 19',
    '- row 20',
    '+ new',
    '  row 21',
    '  row 22',
  ]);
});

test('a reorder shows what moved', () => {
  expect(shown({ before: ['a', 'b', 'c'], after: ['c', 'a', 'b'] })).toEqual([
    '+ - c',
    '  - a',
    '  - b',
    '- - c',
  ]);
});

test('a new file is shown as lines, and CRLF only where it is not on every line', () => {
  expect(shown({ after: 'a\r\nb\r\n' })).toEqual(['+ a', '+ b']);
  expect(shown({ before: 'a\r\nb', after: 'c\r\nb' })).toEqual(['- a', '+ c', '  b']);
  expect(shown({ before: 'a\r\nb', after: 'a\nb' })).toEqual(['- a\\r', '+ a', '  b']);
});

test('a change in minified JSON is picked out, and the rest is cut short', () => {
  const before = JSON.stringify(Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`k${n}`, n])));
  const lines = piecesOf(diffLines({ before, after: before.replace(':2500,', ':7,') }));
  const marked = lines.map((line) =>
    line.map(({ text, changed }) => (changed ? `<${text}>` : text)).join(''),
  );
  expect(marked).toEqual([
    expect.stringMatching(/^….{52}"k2500":<2500>.{60}…$/),
    expect.stringMatching(/^….{52}"k2500":<7>.{60}…$/),
  ]);
});

test('a unified diff is shown without its headers, line ends and remarks', () => {
  const header = 'diff --git a/a.yaml b/a.yaml\n--- a/a.yaml\n+++ b/a.yaml\n@@ -7,2 +7,2 @@\n';
  const last = '\n\\ No newline at end of file\n';
  expect(patchLines(`${header} a: 1\r\n-b: 2${last}+b: 3${last}`)).toEqual([
    { sign: '…', text: 'line 7' },
    { sign: ' ', text: 'a: 1' },
    { sign: '-', text: 'b: 2' },
    { sign: '+', text: 'b: 3' },
  ]);
});
