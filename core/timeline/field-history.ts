import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { pathId } from '#core/fields/path.ts';
import { groupBy } from '#core/group-by.ts';
import { effectOn, type Values } from './field-change.ts';

/** What one entry did to one field. */
export interface Step extends Values {
  entry: TimelineEntry;
  /** The entry's place in time, as several may share a second. */
  order: number;
  /** Of the field, or of something around it. */
  change: FieldChange;
}

export interface FieldHistory {
  /** The last change that names the field itself. */
  latest: FieldChange;
  /** Oldest first. */
  steps: Step[];
}

/** The history of each field that one object's entries change. */
export function fieldHistories(oldestFirst: TimelineEntry[]): FieldHistory[] {
  const all = oldestFirst.flatMap((entry, order) =>
    entry.event === 'changed' ? entry.changes.map((change) => ({ entry, order, change })) : [],
  );
  const byPath = groupBy(all, ({ change }) => pathId(change.path));
  return [...byPath.values()].flatMap((own) => {
    const latest = own.at(-1)?.change;
    if (!latest) return [];
    const { path } = latest;
    const around = path.flatMap((_, length) => byPath.get(pathId(path.slice(0, length))) ?? []);
    const steps = [...own, ...around].flatMap((step) => {
      const effect = effectOn(path, step.change);
      return effect ? [{ ...step, ...effect }] : [];
    });
    return [{ latest, steps: steps.toSorted((a, b) => a.order - b.order) }];
  });
}
