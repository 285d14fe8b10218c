import type { LineMark } from '#core/blame/line-mark.ts';
import { describePath } from '#core/fields/path.ts';

const isAtOrIn = (inner: string, outer: string): boolean =>
  inner.startsWith(outer) && /^($|[.[])/.test(inner.slice(outer.length));

/** The first line of a field named as by `describePath` or, if it has none, of the closest one around it. */
export function lineOfField(marks: LineMark[], field: string): number | undefined {
  let closest: { line?: number; length: number } = { length: 0 };
  for (const [index, { path }] of marks.entries()) {
    const described = describePath(path);
    if (isAtOrIn(described, field)) return index + 1;
    if (described.length > closest.length && isAtOrIn(field, described)) {
      closest = { line: index + 1, length: described.length };
    }
  }
  return closest.line;
}
