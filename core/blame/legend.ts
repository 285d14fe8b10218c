import type { LineMark } from './line-mark.ts';
import { ownerNames } from './runs.ts';

export interface Legend {
  /** Most fields first. An owner of nothing but status comes last, with a count of 0. */
  owners: { name: string; count: number }[];
  unowned: number;
}

/** Counts fields, not lines, and leaves out status. A shared field counts for each of its owners. */
export function legendOf(marks: LineMark[]): Legend {
  const fields = marks
    .filter(({ kind, elsewhere }) => kind === 'owned' || (kind === 'unowned' && !elsewhere))
    .filter((mark, index, all) => mark.pointer !== all[index - 1]?.pointer);
  const counts = new Map<string, number>();
  for (const { owners, status } of fields.filter(({ kind }) => kind === 'owned')) {
    for (const name of ownerNames(owners)) counts.set(name, (counts.get(name) ?? 0) + (status ? 0 : 1));
  }
  return {
    owners: [...counts].map(([name, count]) => ({ name, count })).toSorted((a, b) => b.count - a.count),
    unowned: fields.filter(({ kind, changed, status }) => kind === 'unowned' && !changed && !status).length,
  };
}
