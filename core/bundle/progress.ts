import type { BundleEvent, BundleObject, BundleResult } from '#core/api/bundle.ts';

export interface Progress {
  objects: ReadonlyMap<string, BundleObject>;
  waitingFor: string[];
  done?: Extract<BundleEvent, { type: 'done' }>;
}

export const NO_PROGRESS: Progress = { objects: new Map(), waitingFor: [] };

export function withBundleEvent(progress: Progress, event: BundleEvent): Progress {
  if (event.type === 'gate') return { ...progress, waitingFor: event.waitingFor };
  if (event.type === 'done') return { ...progress, waitingFor: [], done: event };
  return {
    ...progress,
    objects: new Map([...progress.objects, ...event.objects.map((each) => [each.id, each] as const)]),
  };
}

/** "3 created, 1 failed" */
export function countResults(objects: Iterable<BundleObject>): string {
  const counts = new Map<BundleResult, number>();
  for (const { result } of objects) if (result) counts.set(result, (counts.get(result) ?? 0) + 1);
  return [...counts].map(([result, count]) => `${count} ${result}`).join(', ') || 'no objects';
}
