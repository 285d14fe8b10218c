import type { Segment } from '#core/fields/path.ts';

/** The main order, with each segment that only the other has put before the one it precedes there. */
export function weave(main: Segment[], other: Segment[]): Segment[] {
  const known = new Set(main);
  const inserted = new Map<Segment, Segment[]>();
  let pending: Segment[] = [];
  for (const segment of other) {
    if (!known.has(segment)) {
      pending.push(segment);
      continue;
    }
    inserted.set(segment, pending);
    pending = [];
  }
  return [...main.flatMap((segment) => [...(inserted.get(segment) ?? []), segment]), ...pending];
}
