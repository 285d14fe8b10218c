import { diffArrays } from 'diff';

/** Replaces the lines from index `start` up to, but not including, `end`. */
export interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

/** The diff is quadratic in the number of changed lines. Past this, one coarse edit will do. */
const MAX_CHANGED_LINES = 500;

/** Each line keeps its line break, so joining them gives the text back. The last has none. */
export function splitLines(text: string): string[] {
  return text.split('\n').map((line, index, all) => (index < all.length - 1 ? `${line}\n` : line));
}

/** The fewest edits that turn `before` into `after`, in order, with indexes into `before`. */
export function lineEdits(before: string[], after: string[]): LineEdit[] {
  // Most edits touch a few lines of many, and the library allocates for every line that it is given.
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (lines: string[]): string[] => lines.slice(head, lines.length - tail);
  const parts = diffArrays(middle(before), middle(after), { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [{ start: head, end: before.length - tail, lines: middle(after) }];

  const edits: LineEdit[] = [];
  let position = head;
  for (const { added, removed, value } of parts) {
    const end = added ? position : position + value.length;
    if (added || removed) {
      const touching = edits.at(-1)?.end === position ? edits.pop() : undefined;
      const lines = [...(touching?.lines ?? []), ...(added ? value : [])];
      edits.push({ start: touching?.start ?? position, end, lines });
    }
    position = end;
  }
  return edits;
}

/** Moves what is known about each line of `before` to where that line is in `after`. */
export function carryOver<Mark>(marks: Mark[], before: string, after: string, edited: Mark): Mark[] {
  if (before === after) return marks;
  const edits = lineEdits(splitLines(before), splitLines(after));
  const pieces = edits.flatMap(({ start, lines }, index) => [
    marks.slice(edits[index - 1]?.end ?? 0, start),
    lines.map(() => edited),
  ]);
  return ([] as Mark[]).concat(...pieces, marks.slice(edits.at(-1)?.end ?? 0));
}
