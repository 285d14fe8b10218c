import type { Owner } from '#core/api/common.ts';
import type { HeldElsewhere } from '#core/api/object.ts';
import { describePath, type FieldPath } from '#core/fields/path.ts';

export type LineKind =
  /** A field with at least one owner. */
  | 'owned'
  /** A field that nobody owns: usually a default, or new in the draft. */
  | 'unowned'
  /** The key of a map or list whose contents are owned one by one. Its owners are for hover only. */
  | 'structure'
  /** apiVersion, kind, name and namespace, which cannot be owned. */
  | 'identity'
  /** A blank line, a comment or a document marker. */
  | 'blank';

/** What there is to say about one line. The lines of one field share a mark. */
export interface LineMark {
  kind: LineKind;
  /** The owners in the cluster, even if the draft changes the line. */
  owners: Owner[];
  /** For a field with no owner at this API version: those who may hold it at another. */
  elsewhere?: HeldElsewhere[];
  /** The line is part of a list or map that is owned as one. */
  whole?: 'list' | 'map';
  /** The line's value is new, or differs from the cluster's. */
  changed: boolean;
  /** The line is part of `status`. */
  status: boolean;
  /** The field on this line or, if there are several, the one around them. */
  path: FieldPath;
  /** The same field, by its position in the draft. */
  pointer: string;
}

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
