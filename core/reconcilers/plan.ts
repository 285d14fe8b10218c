import { type Entry, ownerOf } from '#core/fields/entries.ts';
import { setOf } from '#core/fields/field-set.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { dig, equal, type JsonObject, withValue } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { PAUSE_MANAGER } from '#core/managers/names.ts';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { nameOf } from './chain.ts';
import { holdersOf, pathOfPointer, valueAtPointer } from './pointers.ts';
import { type Need, RECORD_FIELDS, recordedOn, type SwitchRecord, withRecord } from './record.ts';
import type { Switch } from './switch-table.ts';
import { fieldsInForce } from './switches.ts';

/** What to write to the object that carries a switch, and what to tell the user about it. */
export interface Plan {
  manifest: JsonObject;
  warnings: string[];
}

interface ResumePlan extends Plan {
  /** Who gets the changed fields, in place of us. */
  owners: Entry[];
}

/** Whether the switch is as we set it. One that was lifted and set again by another tool is theirs. */
export function isAsRecorded(live: JsonObject, { field, value }: SwitchRecord): boolean {
  const holders = holdersOf(live, field);
  const ours = holders.length === 0 || holders.some(({ manager }) => manager === PAUSE_MANAGER);
  return ours && valueAtPointer(live, field) === value;
}

function previousOf(live: JsonObject, field: string): SwitchRecord['previous'] {
  const keys = fromPointer(field);
  const value = dig(live, ...keys);
  if (value !== undefined) {
    const owners = holdersOf(live, field).map((entry) =>
      Object.assign(ownerOf(entry), { apiVersion: entry.apiVersion }),
    );
    return { value, owners };
  }
  const depth = keys.findIndex((_, index) => dig(live, ...keys.slice(0, index + 1)) === undefined);
  return { absent: toPointer(keys.slice(0, depth + 1)) };
}

export type Pauser = Pick<SwitchRecord, 'by' | 'reason' | 'since'>;

export function planPause(live: JsonObject, row: Switch, pauser: Pauser, need: Need): Plan {
  const name = nameOf(refOf(live));
  const earlier = recordedOn(live).get(row.id);
  const needs = earlier?.for ?? [];

  if (earlier && isAsRecorded(live, earlier)) {
    const again = {
      ...earlier,
      reason: (earlier.by === pauser.by && pauser.reason) || earlier.reason,
      for: needs.some(({ uid }) => uid === need.uid) ? needs : [...needs, need],
    };
    const warnings = [`${name} was already paused by ${earlier.by}.`];
    return { manifest: withRecord(manifestOf(live), live, row.id, again), warnings };
  }
  if (fieldsInForce(row, live).length > 0) {
    return {
      manifest: manifestOf(live),
      warnings: [`${name} was already paused by another tool, and is left as it is.`],
    };
  }
  const { field, value } = row;
  const entry = {
    ...pauser,
    for: [...needs.filter(({ uid }) => uid !== need.uid), need],
    field,
    value,
    previous: previousOf(live, field),
  };
  const manifest = withValue(manifestOf(live), fromPointer(field), value);
  return { manifest: withRecord(manifest, live, row.id, entry), warnings: [] };
}

/** Removes a field, then each ancestor that it leaves empty, up to `highest`. */
function without(manifest: JsonObject, keys: string[], highest: number): JsonObject {
  const next = withValue(manifest, keys, undefined);
  const parent = keys.slice(0, -1);
  return parent.length >= highest && equal(dig(next, ...parent), {}) ? without(next, parent, highest) : next;
}

function restore(live: JsonObject, { field, previous }: SwitchRecord): ResumePlan {
  const keys = fromPointer(field);
  if ('absent' in previous) {
    return {
      manifest: without(manifestOf(live), keys, fromPointer(previous.absent).length),
      owners: [],
      warnings: [],
    };
  }
  const fields = setOf([pathOfPointer(field)]);
  const owners = previous.owners.map((owner) => ({ ...owner, fields }));
  return { manifest: withValue(manifestOf(live), keys, previous.value), owners, warnings: [] };
}

function leaveChanged(live: JsonObject, { field }: SwitchRecord): ResumePlan {
  const [holder] = holdersOf(live, field);
  const who = holder ? describeOwner(holder).name : 'Someone';
  const warning = `${who} changed the switch on ${nameOf(refOf(live))} during the pause, so it is left as it is.`;
  return { manifest: manifestOf(live), owners: [], warnings: [warning] };
}

/** Another tool's pause has no record, and for every switch "no key" means running. */
function clear(live: JsonObject, fields: string[]): ResumePlan {
  const manifest = fields.reduce(
    (rest, field) => withValue(rest, fromPointer(field), undefined),
    manifestOf(live),
  );
  const warnings = fields
    .flatMap((field) => holdersOf(live, field))
    .filter(({ operation }) => operation === 'Apply')
    .map(
      (entry) =>
        `${describeOwner(entry).name} applied this pause, and sets it again unless it is removed at the source.`,
    );
  return { manifest, owners: [], warnings };
}

/** The record stays ours while it lists another switch. */
function claimOnRecord(live: JsonObject): Entry {
  const fields = setOf(RECORD_FIELDS.map(pathOfPointer));
  return { manager: PAUSE_MANAGER, operation: 'Apply', apiVersion: refOf(live).apiVersion, fields };
}

/**
 * Lifts a switch. With `onlyFor`, it releases that object's need alone, and lifts the switch only if
 * no other is left. `row` is absent for a recorded switch that no longer applies, or is not known here.
 */
export function planResume(
  live: JsonObject,
  id: string,
  row: Switch | undefined,
  onlyFor?: string,
): ResumePlan {
  const entry = recordedOn(live).get(id);
  const others = entry?.for.filter(({ uid }) => uid !== onlyFor) ?? [];
  if (onlyFor !== undefined && !entry) return { manifest: manifestOf(live), owners: [], warnings: [] };
  if (onlyFor !== undefined && entry && others.length > 0) {
    return {
      manifest: withRecord(manifestOf(live), live, id, { ...entry, for: others }),
      owners: [claimOnRecord(live)],
      warnings: [`${nameOf(refOf(live))} stays paused for ${others.map(nameOf).join(', ')}.`],
    };
  }
  const lift = entry && (isAsRecorded(live, entry) ? restore : leaveChanged);
  const { manifest, owners, warnings } = lift
    ? lift(live, entry)
    : clear(live, row ? fieldsInForce(row, live) : []);
  const stillRecorded = [...recordedOn(live).keys()].some((other) => other !== id);
  return {
    manifest: withRecord(manifest, live, id, undefined),
    owners: stillRecorded ? [...owners, claimOnRecord(live)] : owners,
    warnings,
  };
}
