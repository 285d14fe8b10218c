import type { Shape } from '#core/api/schema.ts';
import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { type Difference, diffManifests } from '#core/edit/diff.ts';
import { type Entry, ownerId, ownerOf } from '#core/fields/entries.ts';
import { toPointer } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { RECORD_FIELDS, recordedOn, type SwitchRecord } from '#core/pause/record.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { creatorOf, lastHolderOf, writerOf } from './writer.ts';

/** In characters of JSON. */
const VALUE_LIMITS = { change: 64 * 1024, entry: 256 * 1024 };

/** A version as it was received. */
export interface Sighting {
  /** As `comparedPartOf` gives it. */
  object: JsonObject;
  resourceVersion: string;
  /** Our own clock, in milliseconds. */
  now: number;
  /** Set if versions may have been missed: when the one before was last known to be current. */
  gapSince?: number;
  /** Set if the version comes late, from a watch that broke at this time and has resumed. */
  lateSince?: number;
}

type Account = Pick<TimelineEntry, 'event' | 'changes' | 'note' | 'user' | 'reason'> & { by?: Entry };

const iso = (time: number): string => new Date(time).toISOString();

/** A version that comes late has only its writer's time, and that only if the write moved it. */
function timing({ now, gapSince, lateSince }: Sighting, by?: Entry): Pick<TimelineEntry, 'time' | 'from'> {
  const since = gapSince ?? lateSince;
  if (since === undefined) return { time: iso(now) };
  const stamp = Date.parse(by?.time ?? '');
  const isStamped = gapSince === undefined && stamp + 1000 > since && stamp <= now;
  return isStamped ? { time: iso(Math.max(stamp, since)) } : { from: iso(since), time: iso(now) };
}

/** The id is the same in every process that sees the version. */
function entryOf(sighting: Sighting, id: string, { by, ...account }: Account): TimelineEntry {
  const { object, resourceVersion } = sighting;
  return {
    id: `${uidOf(object)}:${id}`,
    object: refOf(object),
    uid: uidOf(object),
    ...timing(sighting, by),
    origin: 'recorded',
    resourceVersion,
    ...(by && { manager: by.manager, writer: ownerOf({ ...by, time: undefined }) }),
    ...account,
  };
}

function changesOf(differences: Difference[], object: JsonObject): FieldChange[] {
  let room = VALUE_LIMITS.entry;
  return differences
    .map(({ steps, ...difference }) => ({ pointer: toPointer(steps), ...difference }))
    .filter(({ pointer }) => !RECORD_FIELDS.includes(pointer))
    .map(({ pointer, path, op, ...values }): FieldChange => {
      if (isSecret(object)) return { pointer, path, op, withheld: 'secret' };
      const size = stringifyJson(values).length;
      if (size > Math.min(room, VALUE_LIMITS.change)) return { pointer, path, op, withheld: 'size' };
      room -= size;
      return { pointer, path, op, ...values };
    });
}

const pausesOn = (object: JsonObject): Map<string, SwitchRecord> =>
  new Map([...recordedOn(object)].filter(([, { resuming }]) => !resuming));

/** What a change of the pause record means. */
function pauseBetween(before: JsonObject, after: JsonObject): Omit<Account, 'changes'> | undefined {
  const [was, is] = [pausesOn(before), pausesOn(after)];
  for (const [id, { by, reason, until }] of is) {
    if (!was.has(id)) return { event: 'paused', user: by, reason, note: until && `Until ${until}.` };
  }
  if ([...was.keys()].some((id) => !is.has(id))) return { event: 'resumed' };
  for (const [id, { until }] of is) {
    if (until !== was.get(id)?.until)
      return { event: 'note', note: until ? `The pause now ends at ${until}.` : 'The pause now has no end.' };
  }
  return undefined;
}

/** One account for each holder, since a gap may hide many writes. */
function accountsOfGap(differences: Difference[], before: JsonObject, after: JsonObject): Account[] {
  const groups = new Map<string, Pick<Account, 'by' | 'note'> & { own: Difference[] }>();
  for (const difference of differences) {
    const { holder, proven } = lastHolderOf(difference, before, after) ?? {};
    const key = holder ? `${proven} ${ownerId(holder)}` : '';
    const held = holder && !proven ? ` Now held by ${holder.manager}.` : '';
    const note = `Changed while nothing was recorded.${held}`;
    const group = groups.get(key) ?? { by: proven ? holder : undefined, note, own: [] };
    groups.set(key, group);
    group.own.push(difference);
  }
  return [...groups.values()].map(({ own, ...group }) => ({
    event: 'changed',
    ...group,
    changes: changesOf(own, after),
  }));
}

/** What happened between two versions of one object. Nothing, if they differ only in who owns what. */
export function entriesBetween(before: JsonObject, sighting: Sighting, shape: Shape): TimelineEntry[] {
  const { object: after, resourceVersion, now, gapSince } = sighting;
  const differences = diffManifests(before, after, shape);
  if (differences.length === 0) return [];
  const pause = pauseBetween(before, after);
  const ofOneWrite = (): Account => {
    const changes = changesOf(differences, after);
    const by = writerOf(differences, before, after, now);
    return {
      ...pause,
      event: !pause || (pause.event === 'note' && changes.length > 0) ? 'changed' : pause.event,
      by,
      changes,
    };
  };
  const accounts: Account[] =
    gapSince === undefined
      ? [ofOneWrite()]
      : [...(pause ? [{ ...pause, changes: [] }] : []), ...accountsOfGap(differences, before, after)];
  return accounts
    .filter(({ event, changes }) => event !== 'changed' || changes.length > 0)
    .map((account, index) => entryOf(sighting, `${resourceVersion}:${index}`, account));
}

export function creation(sighting: Sighting): TimelineEntry {
  const by = sighting.gapSince === undefined ? creatorOf(sighting.object) : undefined;
  return entryOf(sighting, 'created', { event: 'created', by, changes: [] });
}

/** Nothing in an object says who deleted it. */
export const deletion = (sighting: Sighting): TimelineEntry =>
  entryOf(sighting, 'deleted', { event: 'deleted', changes: [] });

/** For a Secret of which only the keys were stored. */
export const uncomparedWrite = (sighting: Sighting): TimelineEntry =>
  entryOf(sighting, `${sighting.resourceVersion}:values`, {
    event: 'note',
    note: "Written while Kadastre was not running. A Secret's values are never stored, so any of them may have changed.",
    changes: [],
  });
