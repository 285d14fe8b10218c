import fc from 'fast-check';
import { expect, test } from 'vitest';
import { carryOver, lineEdits, splitLines } from './line-edits.ts';

function applyEdits(before, after) {
  const lines = splitLines(before);
  for (const edit of lineEdits(lines, splitLines(after)).toReversed()) {
    lines.splice(edit.start, edit.end - edit.start, ...edit.lines);
  }
  return lines.join('');
}

test('the edits turn any text into any other, with one mark for each line', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n') });
  fc.assert(
    fc.property(text, text, (before, after) => {
      expect(applyEdits(before, after)).toBe(after);
      const carried = carryOver(splitLines(before), before, after, undefined);
      expect(carried.map((line, index) => line ?? splitLines(after)[index])).toEqual(splitLines(after));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('lines between two changes are left alone', () => {
  expect(lineEdits(['a', 'b', 'c', 'd'], ['A', 'b', 'c', 'x', 'd'])).toEqual([
    { start: 0, end: 1, lines: ['A'] },
    { start: 3, end: 3, lines: ['x'] },
  ]);
});

test('a text that differs throughout is replaced whole', () => {
  expect(applyEdits('a\n'.repeat(2000), 'b\n'.repeat(2000))).toBe('b\n'.repeat(2000));
});

test('marks follow their lines past an insertion and a deletion', () => {
  expect(carryOver([1, 2, 3, 4], 'a\nb\nc\nd', '[\na\nc\nd', 'new')).toEqual(['new', 1, 3, 4]);
});
