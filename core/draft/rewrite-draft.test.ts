import { expect, test } from 'vitest';
import { fieldsPath } from '#core/fields/path.ts';
import { reverseOf, textOnLive, textWithout } from './rewrite-draft.ts';

const view = (yaml) => ({ yaml, shape: {} });
const base = view('a: 1\nb: 1\nc: 1\n');

test('taking one change out leaves the others, and comments', () => {
  const text = '# why\na: 2\nb: 2\nc: 1\n';
  expect(textWithout({ base, text }, { op: 'replace', path: fieldsPath('a') })).toBe(
    '# why\na: 1\nb: 2\nc: 1\n',
  );
});

test('each overlap gets the chosen value, and other changes of both sides stay', () => {
  const draft = { base, text: 'a: 2\nb: 2\nc: 2\n', live: view('a: 3\nb: 3\nc: 1\nd: 3\n') };
  const choices = [
    { path: fieldsPath('a'), side: 'mine' },
    { path: fieldsPath('b'), side: 'theirs' },
  ];
  expect(textOnLive(draft, choices)).toBe('a: 2\nb: 3\nc: 2\nd: 3\n');
});

test('keeping both lists keeps what either side added, and drops what either removed', () => {
  const listing = (keys) => `tolerations:\n${keys.map((key) => `  - key: ${key}\n`).join('')}`;
  const draft = {
    base: view(listing(['a', 'b', 'c'])),
    text: listing(['a', 'c', 'mine', 'same']),
    live: view(listing(['a', 'b', 'same', 'theirs'])),
  };
  expect(textOnLive(draft, [{ path: fieldsPath('tolerations'), side: 'both' }])).toBe(
    listing(['a', 'same', 'theirs', 'mine']),
  );
});

test.each([
  ['mine', 'a: 2\nb: 1\nc: 1\n'],
  ['theirs', 'b: 1\nc: 1\n'],
])('a field that they deleted can go %s', (side, expected) => {
  const draft = { base, text: 'a: 2\nb: 1\nc: 1\n', live: view('b: 1\nc: 1\n') };
  expect(textOnLive(draft, [{ path: fieldsPath('a'), side }])).toBe(expected);
});

test('taking a reorder out keeps the edits to the items', () => {
  const shape = { fields: { env: { keys: ['name'] } } };
  const list = (...items) =>
    `env:\n${items.map(([name, value]) => `  - name: ${name}\n    value: ${value}\n`).join('')}`;
  const draft = { base: { yaml: list(['a', 1], ['b', 1]), shape }, text: list(['b', 2], ['a', 1], ['c', 1]) };
  expect(textWithout(draft, { op: 'reorder', path: fieldsPath('env') })).toBe(
    list(['a', 1], ['b', 2], ['c', 1]),
  );
});

test('an undo is made on the live object, unless its field has changed again', () => {
  const undo = { written: 'a: 2\n', earlier: { yaml: 'a: 1\n' } };
  expect(reverseOf(undo, view('a: 2\nb: 3\n'))).toEqual({ base: view('a: 2\nb: 3\n'), text: 'a: 1\nb: 3\n' });
  expect(reverseOf(undo, view('a: 3\n'))).toEqual({ base: view('a: 2\n'), text: 'a: 1\n' });
});

test.each([
  ['mine', 'M'],
  ['theirs', 'T'],
])('a clash in a file can go %s, and the other lines of both sides stay', (side, line) => {
  const file = (letters) => `f: |\n${[...letters].map((letter) => `  ${letter}\n`).join('')}`;
  const draft = { base: view(file('abcde')), text: file('AbMde'), live: view(file('abTdE')) };
  expect(textOnLive(draft, [{ path: fieldsPath('f'), side }])).toBe(file(`Ab${line}dE`));
});
