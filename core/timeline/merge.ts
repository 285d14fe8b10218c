import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { fieldsPath, isWithin } from '#core/fields/path.ts';
import { groupBy } from '#core/group-by.ts';
import { equal } from '#core/json/value.ts';
import { effectOn } from './field-change.ts';
import type { Signature } from './remembered/events.ts';
import type { Recollection } from './remembered/recollection.ts';

/** Allows for a controller's delay, for times in whole seconds, and for clocks that differ a little. */
const SLACK_MS = 5000;
const TEMPLATE = fieldsPath('spec', 'template');
/** Of two entries for one write, the one that was closer to it stays. A run comes last, as it names no field. */
const CLOSEST_FIRST: TimelineEntry['origin'][] = ['rollout', 'release', 'git', 'reconciler'];

/** A row of the timeline, which gathers what is known of one write. */
interface Row {
  entry: TimelineEntry;
  from: number;
  to: number;
  /** One write is at most one rollout, one release, and so on. */
  told?: Set<TimelineEntry['origin']>;
}

function rowOf(entry: TimelineEntry): Row {
  const to = Date.parse(entry.time);
  return { entry, from: entry.from ? Date.parse(entry.from) : to, to };
}

/** The cluster adds defaults to what a manifest adds, so for an addition or a removal the values may differ. */
function isSameChange(a: FieldChange, b: FieldChange): boolean {
  const [outer, inner] = a.path.length <= b.path.length ? [a, b] : [b, a];
  const effect = effectOn(inner.path, outer);
  if (!effect) return false;
  if (effect.withheld || inner.withheld) return true;
  if (outer.op === inner.op && (outer.op === 'add' || outer.op === 'remove'))
    return typeof (inner.after ?? inner.before) === 'object' || equal(effect.after, inner.after);
  return (
    equal(effect.after, inner.after) &&
    (inner.op === 'add' || outer.op === 'add' || equal(effect.before, inner.before))
  );
}

const tells = ({ changes }: TimelineEntry, change: FieldChange): boolean =>
  changes.some((each) => isSameChange(each, change));

function mayBeSameWrite(known: TimelineEntry, { entry, by = entry.manager }: Recollection): boolean {
  if (entry.origin === 'reconciler') {
    if (known.manager) return known.manager === by;
    return known.origin === 'rollout' && (known.commit !== undefined || known.event === 'created');
  }
  if (known.manager && by && known.manager !== by) return false;
  if (entry.event === 'created') return known.event === 'created';
  if (entry.changes.length > 0) return entry.changes.some((change) => tells(known, change));
  return entry.origin === 'rollout' && known.changes.some(({ path }) => isWithin(path, TEMPLATE));
}

function during(rows: Row[], { entry, earliest, latest }: Recollection): Row[] {
  const { from, to } = rowOf(entry);
  return rows.filter(
    (row) => row.to >= (earliest ?? from) - SLACK_MS && row.from <= (latest ?? to) + SLACK_MS,
  );
}

/** `rows` are oldest first, and so are those who ask, which pairs off the writes of one second in their order. */
function nearest(rows: Row[], { time, origin }: TimelineEntry): Row | undefined {
  const distance = ({ to }: Row): number =>
    Math.abs(Math.floor(to / 1000) - Math.floor(Date.parse(time) / 1000));
  return rows.filter(({ told }) => !told?.has(origin)).toSorted((a, b) => distance(a) - distance(b))[0];
}

function enrich(row: Row, other: TimelineEntry): void {
  const { entry } = row;
  // The record has all that a write changed, and if it names no writer, then none can be known.
  const isRecorded = entry.origin === 'recorded';
  const isRollout = other.origin === 'rollout';
  (row.told ??= new Set()).add(other.origin);
  row.entry = {
    ...entry,
    manager: entry.manager ?? (isRecorded ? undefined : other.manager),
    revision: isRollout ? other.revision : entry.revision,
    rollback: isRollout ? other.rollback : entry.rollback,
    release: entry.release ?? other.release,
    commit: entry.commit ?? other.commit,
    user: entry.user ?? other.user,
    reason: entry.reason ?? other.reason,
    note: other.origin === 'release' ? [entry.note, other.note].filter(Boolean).join(' ') : entry.note,
    changes: isRecorded
      ? entry.changes
      : [...entry.changes, ...other.changes.filter((each) => !tells(entry, each))],
  };
}

/** Adds what it knows to the rows that tell of the same write. False if it needs a row of its own. */
function absorb(rowsOf: (uid: string) => Row[], recollection: Recollection): boolean {
  const { entry, members = [entry.uid] } = recollection;
  const matches = members.flatMap((uid) => {
    const rows = during(rowsOf(uid), recollection).filter((row) => mayBeSameWrite(row.entry, recollection));
    // Several writes make one rollout while a Deployment is paused, and the record may lack some of them.
    const isWhole =
      entry.origin !== 'rollout' ||
      entry.changes.every((change) => rows.some((row) => tells(row.entry, change)));
    return (isWhole && nearest(rows, entry)) || [];
  });
  for (const row of matches) enrich(row, entry);
  return matches.length > 0;
}

/**
 * After a gap, the record has only the sum of what changed, and no time. Where the rollouts in the gap add up to a
 * change, they tell it better, and it is left out.
 */
function withoutRolledOut(entry: TimelineEntry, rollouts: TimelineEntry[]): TimelineEntry[] {
  if (!entry.from || entry.event !== 'changed') return [entry];
  const span = rowOf(entry);
  const inside = rollouts.filter(
    ({ uid, time }) =>
      uid === entry.uid && Date.parse(time) >= span.from - SLACK_MS && Date.parse(time) <= span.to,
  );
  const changes = entry.changes.filter(({ path, before, after, withheld }) => {
    const effects = inside.flatMap((each) => each.changes.flatMap((change) => effectOn(path, change) ?? []));
    const [last, first] = [effects[0], effects.at(-1)];
    return withheld || !last || !equal(first?.before, before) || !equal(last.after, after);
  });
  return changes.length > 0 ? [{ ...entry, changes }] : [];
}

/** An Event names the version that was written. Only the record has versions, so a rollout is found by its fields. */
function sign(rows: Row[], { entry, pointers }: Signature): boolean {
  const { resourceVersion, manager } = entry;
  const exact = rows.filter((row) => resourceVersion && row.entry.resourceVersion === resourceVersion);
  const touches = ({ pointer }: FieldChange): boolean =>
    pointers.some((each) => `${pointer}/`.startsWith(`${each}/`));
  const isOwn = (row: Row): boolean => (row.entry.manager ?? manager) === manager;
  const alike = during(rows, { entry }).filter(
    (row) =>
      isOwn(row) && (row.entry.origin === 'rollout' || row.entry.manager) && row.entry.changes.some(touches),
  );
  const signed = exact.length > 0 ? exact.filter(isOwn) : [nearest(alike, entry) ?? []].flat();
  for (const row of signed) {
    enrich(row, entry);
    // A write that only deletes, as a resume does, leaves no mark of its writer in the object.
    if (exact.length > 0) row.entry.manager ??= manager;
  }
  return signed.length > 0;
}

export interface Accounts {
  /** Newest first, as is each list of recollections from one origin. */
  recorded: TimelineEntry[];
  recollections: Recollection[];
  signatures: Signature[];
  notes: TimelineEntry[];
}

/** How far back a recorded write may lie, if an account from `time` or later is to be joined to it. */
export function earliestWriteSince(time: number, { recollections, signatures }: Accounts): number {
  return [...recollections, ...signatures.map(({ entry }): Recollection => ({ entry }))]
    .filter(({ entry, latest }) => (latest ?? Date.parse(entry.time)) + SLACK_MS >= time)
    .reduce(
      (least, { entry, earliest }) => Math.min(least, (earliest ?? rowOf(entry).from) - SLACK_MS),
      time,
    );
}

/**
 * One entry for each write, newest first, with all that is known of it. Two accounts are of one write if they are of
 * the same object and time, name no different managers, and have a change in common. In doubt both stay.
 */
export function mergeAccounts({ recorded, recollections, signatures, notes }: Accounts): TimelineEntry[] {
  const rollouts = recollections.map(({ entry }) => entry).filter(({ origin }) => origin === 'rollout');
  const rows = recorded
    .flatMap((entry) => withoutRolledOut(entry, rollouts))
    .toReversed()
    .map(rowOf);
  const byObject = groupBy(rows, ({ entry }) => entry.uid);
  const rowsOf = (uid: string): Row[] => byObject.get(uid) ?? [];
  function add(entry: TimelineEntry): void {
    const row = { ...rowOf(entry), told: new Set([entry.origin]) };
    rows.push(row);
    byObject.set(entry.uid, [...rowsOf(entry.uid), row]);
  }

  const byOrigin = groupBy(recollections.toReversed(), ({ entry }) => entry.origin);
  for (const recollection of CLOSEST_FIRST.flatMap((origin) => byOrigin.get(origin) ?? []))
    if (!absorb(rowsOf, recollection)) add(recollection.entry);
  for (const signature of signatures) if (!sign(rowsOf(signature.entry.uid), signature)) add(signature.entry);

  return [...rows, ...notes.map(rowOf)]
    .filter(({ to }) => !Number.isNaN(to))
    .toSorted((a, b) => a.to - b.to)
    .map(({ entry }) => entry)
    .toReversed();
}
