import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { equal } from '#core/json/value.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';

/** A step after a longer calm is news, and starts a row of its own. */
const LONGEST_CALM_MS = 3_600_000;

const SCALERS = MANAGERS.filter(({ subresource }) => subresource === 'scale');

/**
 * The API server notes no writer for a scale if nobody owns the replicas, and it is advised to leave them out of an
 * autoscaled manifest. Such steps fold too, and stay without a writer. A stop or a start is news.
 */
const isUnsignedScale = ({ origin, manager, changes: [change] }: TimelineEntry): boolean =>
  origin === 'recorded' &&
  manager === undefined &&
  change?.pointer === '/spec/replicas' &&
  Boolean(change.before && change.after);

const isScaler = ({ writer }: TimelineEntry): boolean =>
  SCALERS.some(
    ({ manager, subresource }) => manager === writer?.manager && subresource === writer.subresource,
  );

const isStep = (entry: TimelineEntry): boolean =>
  entry.changes.length === 1 && !entry.from && (isScaler(entry) || isUnsignedScale(entry));

const follows = (newer: TimelineEntry, older: TimelineEntry): boolean =>
  newer.manager === older.manager &&
  equal(newer.changes[0]?.before, older.changes[0]?.after) &&
  Date.parse(newer.time) - Date.parse(older.time) <= LONGEST_CALM_MS;

/** How far back the steps may lie that belong in an entry, folded or not. */
export function earliestStepOf(entry: TimelineEntry): number {
  const { folded, from, time } = entry;
  return folded || isStep(entry) ? Date.parse(from ?? time) - LONGEST_CALM_MS : Date.parse(time);
}

type Steps = [newest: TimelineEntry, ...older: TimelineEntry[]];

/** It takes the id of its first step, which stays as more are added. */
function fold(steps: Steps): TimelineEntry {
  const [newest] = steps;
  const oldest = steps.at(-1) ?? newest;
  if (oldest === newest) return newest;
  const through = steps
    .flatMap(({ changes }) => changes[0]?.after ?? [])
    .slice(1)
    .toReversed();
  const changes = newest.changes.map((last): FieldChange => ({
    ...last,
    before: oldest.changes[0]?.before,
    through,
  }));
  return { ...newest, id: oldest.id, from: oldest.time, folded: steps.length, changes };
}

/** Makes one entry of an autoscaler's steps, up to another's change of that object. Entries are newest first. */
export function foldScaling(entries: TimelineEntry[]): TimelineEntry[] {
  const rows: Steps[] = [];
  const open = new Map<string, Steps>();
  for (const entry of entries) {
    const steps = open.get(entry.uid);
    const last = steps?.at(-1);
    if (steps && last && isStep(entry) && follows(last, entry)) {
      steps.push(entry);
      continue;
    }
    const row: Steps = [entry];
    rows.push(row);
    if (isStep(entry)) open.set(entry.uid, row);
    else if (entry.event !== 'note') open.delete(entry.uid);
  }
  return rows.map(fold);
}
