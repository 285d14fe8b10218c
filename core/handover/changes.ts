import type { Owner } from '#core/api/common.ts';
import type { HandoverChange } from '#core/api/handover.ts';
import type { Shape } from '#core/api/schema.ts';
import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { entriesOf, ownerId, readOwner } from '#core/fields/entries.ts';
import { leavesOf } from '#core/fields/field-set.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { fieldNameOf, type FieldPath, pathId } from '#core/fields/path.ts';
import { groupBy } from '#core/group-by.ts';
import { toPointer } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal, type JsonObject, listAt } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import { onlyAsksForRun } from '#core/reconcilers/run-requests.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { LONGEST_VALUE, shownClaimsOf } from '#core/survey/manual.ts';
import { effectOn } from '#core/timeline/field-change.ts';

/** managedFields counts whole seconds, and by the cluster's clock. */
const SAME_WRITE_MS = 2000;

export type Write = Owner & { time: string };

const byTime = (a: { time: string }, b: { time: string }): number => Date.parse(a.time) - Date.parse(b.time);

export const writerOf = ({ writer, manager }: HandoverChange): Owner | undefined =>
  writer ?? (manager === undefined ? undefined : { manager, operation: 'Update' });

/** A commit names its author, but a program brought it to the cluster. */
export function isByHand(change: HandoverChange): boolean {
  const writer = writerOf(change);
  return !change.commit && (change.user !== undefined || (!!writer && describeOwner(writer).person));
}

const pointersHeldBy = (owner: Owner, object: JsonObject): string[] =>
  entriesOf(object)
    .filter((entry) => ownerId(entry) === ownerId(owner))
    .flatMap(({ fields }) => leavesOf(fields))
    .map((path) => toPointer(path.map((segment) => fieldNameOf(segment) ?? segment)));

/** The latest write of each tool that people run, if it is recent. Metadata is enough to tell. */
export function writesByHand(object: JsonObject, from: string): Write[] {
  return listAt(object, 'metadata', 'managedFields')
    .map(readOwner)
    .flatMap(({ time, ...owner }) =>
      time && Date.parse(time) >= Date.parse(from) ? [{ ...owner, time }] : [],
    )
    .filter((owner) => owner.manager !== PAUSE_MANAGER && describeOwner(owner).person)
    .filter((owner) => !onlyAsksForRun(pointersHeldBy(owner, object)));
}

const isSameWrite = (
  entry: TimelineEntry,
  { manager, time }: Pick<HandoverChange, 'manager' | 'time'>,
): boolean => entry.manager === manager && Date.parse(entry.time) > Date.parse(time) - SAME_WRITE_MS;

/** Whether the record has this write, and so all that there is to say of it. `entries` are those of its object. */
export const isRecorded = (entries: TimelineEntry[], write: Write): boolean =>
  entries.some((entry) => entry.origin === 'recorded' && isSameWrite(entry, write));

function heldField(object: JsonObject, shape: Shape, path: FieldPath): FieldChange {
  const field = { path, pointer: toPointer(stepsOf(object, shape, path)), op: 'replace' as const };
  if (isSecret(object)) return { ...field, withheld: 'secret' };
  const after = locate(object, shape, path)?.value ?? null;
  return stringifyJson(after).length > LONGEST_VALUE ? { ...field, withheld: 'size' } : { ...field, after };
}

/** What an object tells of a write that nothing recorded. It cannot tell which of the writer's fields changed. */
export function heldChange(object: JsonObject, shape: Shape, { time, ...writer }: Write): HandoverChange {
  const write = { object: refOf(object), uid: uidOf(object), time, manager: writer.manager, writer };
  if (writer.manager === 'kubectl-create') return { ...write, event: 'created', changes: [] };
  const changes = shownClaimsOf(object, shape, [])
    .filter(({ from }) => ownerId(from) === ownerId(writer))
    .map(({ path }) => heldField(object, shape, path));
  return { ...write, event: 'changed', held: true, changes };
}

/** One step after another is a chain of values. If someone else wrote between them, only the later is kept. */
function chained(earlier: FieldChange | undefined, later: FieldChange): FieldChange {
  if (earlier?.after === undefined || !equal(earlier.after, later.before)) return later;
  const through = [...(earlier.through ?? []), earlier.after, ...(later.through ?? [])];
  const op = earlier.op === 'add' && later.op === 'replace' ? 'add' : later.op;
  return { ...later, op, before: earlier.before, through };
}

function folded(earlier: HandoverChange, later: HandoverChange): HandoverChange {
  const fields = new Map(earlier.changes.map((change) => [pathId(change.path), change]));
  for (const change of later.changes)
    fields.set(pathId(change.path), chained(fields.get(pathId(change.path)), change));
  return {
    ...later,
    from: earlier.from ?? earlier.time,
    folded: (earlier.folded ?? 1) + (later.folded ?? 1),
    changes: [...fields.values()],
  };
}

/** Kubernetes' own Events tell what followed from a change, such as a Pod's start. */
const isChange = ({ origin, manager, user }: TimelineEntry): boolean =>
  origin !== 'event' || (manager ?? user) !== undefined;

/** What managedFields adds to the entries of its object, newest first. An Event has the user and no values, so the two join. */
function addedTo(
  entries: TimelineEntry[],
  held: HandoverChange,
): { row: HandoverChange; replaces?: TimelineEntry }[] {
  const told = entries.filter(({ manager }) => manager === held.manager).flatMap(({ changes }) => changes);
  const isTold = ({ path, after }: FieldChange): boolean =>
    told.some((each) => after !== undefined && equal(effectOn(path, each)?.after, after));
  const changes = held.changes.filter((change) => !isTold(change));
  const same = entries.find((entry) => isSameWrite(entry, held));
  if (same && changes.length === 0) return [];
  if (same?.origin !== 'event') return [{ row: { ...held, changes } }];
  const { origin, user, reason, note } = same;
  return [{ row: { ...held, changes, origin, user, reason, note }, replaces: same }];
}

/**
 * Takes entries newest first, as a timeline has them. Gives one row for each object, writer and reason, oldest first.
 * A row ends where going on would put one of its values after the write that replaced it.
 */
export function digest(entries: TimelineEntry[], held: HandoverChange[]): HandoverChange[] {
  const byObject = groupBy(entries, ({ uid }) => uid);
  const added = held.flatMap((each) => addedTo(byObject.get(each.uid) ?? [], each));
  const replaced = new Set(added.map(({ replaces }) => replaces));
  const oldestFirst = entries
    .filter((entry) => isChange(entry) && !replaced.has(entry))
    .toReversed()
    .toSorted(byTime);
  const rows = new Map<string, HandoverChange>();
  const ended: HandoverChange[] = [];
  const lastRowOf = new Map<string, string>();
  for (const { id: _id, resourceVersion: _version, ...entry } of oldestFirst) {
    const { object, event, manager, user, reason, note, commit } = entry;
    const key = JSON.stringify([describeRef(object), event, manager, user, reason, note, commit?.id]);
    const fieldOf = ({ path }: FieldChange): string => `${describeRef(object)} ${pathId(path)}`;
    for (const change of entry.changes) lastRowOf.set(fieldOf(change), key);
    const earlier = rows.get(key);
    const isOvertaken = earlier?.changes.some((change) => lastRowOf.get(fieldOf(change)) !== key);
    if (earlier && isOvertaken) ended.push(earlier);
    // Set anew, so that writes within one second keep their order.
    rows.delete(key);
    rows.set(key, earlier && !isOvertaken ? folded(earlier, entry) : entry);
  }
  return [...ended, ...rows.values(), ...added.map(({ row }) => row)].toSorted(byTime);
}
