import type { Entry } from '#core/fields/entries.ts';
import { fromFieldsV1, setOf } from '#core/fields/field-set.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { dig, equal, type JsonObject, withValue } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { PAUSE_MANAGER } from '#core/managers/names.ts';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { nameOf } from './chain.ts';
import { isAsRecorded, type Plan, withNeeds } from './plan-pause.ts';
import { holdersOf, pathOfPointer } from './pointers.ts';
import { type Need, RECORD_FIELDS, recordedOn, type SwitchRecord, withRecord } from './record.ts';
import type { Switch } from './switch-row.ts';
import { fieldsInForce } from './switches.ts';

export interface ResumePlan extends Plan {
  /** Who gets the changed fields, in place of us. */
  owners: Entry[];
  /** Whether the pause ends, rather than stay for another's sake. */
  ends?: true;
}

/** Limits on a resume. They are judged against the object as it is at the write. */
export interface Limits {
  /** Releases only these needs, and lifts the switch only if no other is left. */
  only?: (need: Need) => boolean;
  /** Lifts the switch only if this is true of its record. */
  when?: (entry: SwitchRecord) => boolean;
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
  const owners = previous.owners.map(({ fieldsV1, ...owner }) => ({
    ...owner,
    fields: fieldsV1 ? fromFieldsV1(fieldsV1) : setOf([pathOfPointer(field)]),
  }));
  return { manifest: withValue(manifestOf(live), keys, previous.value), owners, warnings: [] };
}

function leaveChanged(live: JsonObject, { field }: SwitchRecord): ResumePlan {
  const [holder] = holdersOf(live, field);
  const who = holder ? describeOwner(holder).name : 'Someone';
  const warning = `${who} changed the switch on ${nameOf(refOf(live))} during the pause, so it is left as it is.`;
  return { manifest: manifestOf(live), owners: [], warnings: [warning] };
}

/** Another tool's pause has no record, and "no key" means running. */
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

/** `row` is absent for a recorded switch that no longer applies, or is not known here. */
export function planResume(
  live: JsonObject,
  id: string,
  row: Switch | undefined,
  { only, when }: Limits = {},
): ResumePlan {
  const entry = recordedOn(live).get(id);
  const untouched = { manifest: manifestOf(live), owners: [], warnings: [] };
  if (when && !(entry && when(entry))) return untouched;
  if (only) {
    if (!entry?.for.some(only)) return untouched;
    const others = entry.for.filter((need) => !only(need));
    if (others.length > 0) {
      return {
        manifest: withRecord(manifestOf(live), live, id, withNeeds(entry, others)),
        owners: [claimOnRecord(live)],
        warnings: [`${nameOf(refOf(live))} stays paused for ${others.map(nameOf).join(', ')}.`],
      };
    }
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
    ends: true,
  };
}
