import { expect, test } from 'vitest';
import { mergeLines } from './merge-lines.ts';

const file = (letters, end = '\n') => [...letters].map((letter) => letter + end).join('');

test.each([
  ['lines far apart', 'Abcde', 'abcdE', 'AbcdE'],
  ['neighbouring lines', 'aBcde', 'abCde', 'aBCde'],
  ['an insertion and a removal', 'aXbcde', 'abce', 'aXbce'],
  ['the same change on both sides', 'AbCde', 'abCdE', 'AbCdE'],
])('merges %s, with either line end', (_, mine, theirs, both) => {
  for (const end of ['\n', '\r\n']) {
    const merged = file(both, end);
    expect(mergeLines(file('abcde', end), file(mine, end), file(theirs, end))).toEqual({
      mine: merged,
      theirs: merged,
      clashes: [],
    });
  }
});

test('either answer to a clash keeps the other changes of both sides', () => {
  expect(mergeLines(file('abcde'), file('AbMde'), file('abTdE'))).toEqual({
    mine: file('AbMdE'),
    theirs: file('AbTdE'),
    clashes: [{ line: 3, mine: 'M\n', theirs: 'T\n' }],
  });
});

test.each([
  ['a changed line that they removed', 'aMc', 'ac'],
  ['two additions at one place', 'abcM', 'abcT'],
])('%s is a clash', (_, mine, theirs) => {
  expect(mergeLines(file('abc'), file(mine), file(theirs)).clashes).toHaveLength(1);
});

test('one line, a removed file and a very long file are not merged', () => {
  expect(mergeLines('a', 'b', 'c')).toBeUndefined();
  expect(mergeLines('a\n', 'b\n', undefined)).toBeUndefined();
  const long = 'a\n'.repeat(5000);
  expect(mergeLines(long, `m\n${long}`, `${long}t\n`)).toBeUndefined();
});
