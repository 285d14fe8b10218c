import { diff3Merge, type MergeRegion } from 'node-diff3';
import { splitLines } from './line-edits.ts';

/** On repetitive text the merge is quadratic, so a longer file is one value like any other. */
const MAX_LINES = 5000;

/** Lines that both sides changed, differently. `line` is where they start in their file, from 1. */
export interface Clash {
  line: number;
  mine: string;
  theirs: string;
}

/** The file with both sides' changes, twice: `mine` has my lines at each clash, and `theirs` has theirs. */
export interface MergedLines {
  mine: string;
  theirs: string;
  clashes: Clash[];
}

export const isMultiline = (value: unknown): value is string =>
  typeof value === 'string' && value.includes('\n');

/** To diff3, changes that only touch are a conflict. Where no line was added or removed, each has its own answer. */
function lineByLine(region: MergeRegion<string>): MergeRegion<string>[] {
  if (!region.conflict) return [region];
  const { a, o, b, aIndex, oIndex, bIndex } = region.conflict;
  if (a.length !== o.length || b.length !== o.length) return [region];
  // A line that turns up at another position has moved, and positions then say nothing.
  const old = new Set(o);
  if ([a, b].some((side) => side.some((line, at) => line !== o[at] && old.has(line)))) return [region];
  return o.map((was, at) => {
    const [my = '', their = ''] = [a[at], b[at]];
    if (my === was || their === was || my === their) return { ok: [my === was ? their : my] };
    const indexes = { aIndex: aIndex + at, oIndex: oIndex + at, bIndex: bIndex + at };
    return { conflict: { a: [my], o: [was], b: [their], ...indexes } };
  });
}

/** Three-way merge of a file, which keeps each line's own ending. Undefined unless all three are files. */
export function mergeLines(base: unknown, mine: unknown, theirs: unknown): MergedLines | undefined {
  if (!isMultiline(base) || !isMultiline(mine) || !isMultiline(theirs)) return undefined;
  const [was, my, their] = [splitLines(base), splitLines(mine), splitLines(theirs)];
  if (Math.max(was.length, my.length, their.length) > MAX_LINES) return undefined;
  const regions = diff3Merge(my, was, their).flatMap(lineByLine);
  const textWith = (side: 'a' | 'b'): string =>
    regions.flatMap(({ ok, conflict }) => ok ?? conflict[side]).join('');
  const clashes = regions.flatMap(({ conflict }) =>
    conflict ? { line: conflict.bIndex + 1, mine: conflict.a.join(''), theirs: conflict.b.join('') } : [],
  );
  return { mine: textWith('a'), theirs: textWith('b'), clashes };
}
