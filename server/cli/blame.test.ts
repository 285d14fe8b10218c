import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { formatBlame } from './blame.ts';

const flux = { manager: 'kustomize-controller', operation: 'Apply', time: '2025-01-01T00:00:00Z' };
const field = (key, ...owners) => ({ pointer: `/${key}`, path: [`f:${key}`], owners });
const view = {
  yaml: 'kind: Sample\na: |\n  text\nb: 1\nc: 2\n',
  shape: {},
  fields: [field('a', flux), field('b', flux, { manager: 'helm', operation: 'Update' })],
};

test('prints the gutter, then what the editor shows on hover', () => {
  expect(formatBlame(view, { colour: false, now: 0 })).toBe(`           1  kind: Sample
    Flux │ 2  a: |
         │ 3    text
 Flux +1 │ 4  b: 1
no owner ┊ 5  c: 2

Flux         2  kustomize-controller (Apply, 2025-01-01T00:00:00Z)
Helm         1  helm (Update)
no owner     1

Line 4 is shared by Flux and Helm.
`);
});

test('colour adds nothing but colour', () => {
  const coloured = formatBlame(view, { colour: true, now: 0 });
  expect(coloured).toContain('\x1b[34m    Flux │');
  expect(stripVTControlCharacters(coloured)).toBe(formatBlame(view, { colour: false, now: 0 }));
});

test("a manager's name cannot drive the terminal or forge a line", () => {
  const fields = [field('a', { manager: 'x\x1b[2J\ny\u202e', operation: 'Apply' })];
  const text = formatBlame({ ...view, fields }, { colour: false, now: 0 });
  expect(text).toContain('x\\u001b[2J y\\u202e │ 2');
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  expect(text).not.toMatch(/^y/m);
});
