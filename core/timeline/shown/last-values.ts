import type { TimelineEntry } from '#core/api/timeline.ts';
import { briefValue } from '#core/draft/change-lines.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { effectOn } from '#core/timeline/field-change.ts';
import { spanOf, writerName } from './words.ts';

const MOST = 5;

export interface LastValue {
  /** "256Mi → 512Mi" */
  values: string;
  writer: string;
  when: string;
}

/** The latest changes of one field, newest first. */
export function lastValues(entries: TimelineEntry[], path: FieldPath, now: number): LastValue[] {
  const found: LastValue[] = [];
  for (const entry of entries) {
    const [effect] = entry.changes.flatMap((change) => effectOn(path, change) ?? []);
    if (!effect) continue;
    const values = effect.withheld ? 'changed' : `${briefValue(effect.before)} → ${briefValue(effect.after)}`;
    if (found.push({ values, writer: writerName(entry), when: spanOf(entry, now) }) === MOST) break;
  }
  return found;
}
