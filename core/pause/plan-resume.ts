import { allClaims, claimsOn, grant, revoke } from '#core/fields/claims.ts';
import type { Entry } from '#core/fields/entries.ts';
import { fromFieldsV1, setOf } from '#core/fields/field-set.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { holdersOf, pathOfPointer } from '#core/fields/pointers.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { dig, equal, type JsonObject, withValue } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { holdsRestored, isAsRecorded, type Plan, withDependents } from './plan-pause.ts';
import { type Dependent, recordedOn, type SwitchRecord, withRecord } from './record.ts';
import { fieldsInForce } from './switches.ts';

export interface ResumePlan extends Plan {
  /** Whether the pause ends, rather than stay for another's sake. */
  ends?: true;
  /** Two more writes must follow: `givenBack` restores the switch's owners, and `planForget` removes the record. */
  unfinished?: true;
}

/** Limits on a resume. They are judged against the object as it is at the write. */
export interface Limits {
  /** Releases only these dependents, and lifts the switch only if no other is left. */
  only?: (dependent: Dependent) => boolean;
  /** The ID of an edit that failed. A dependent that another edit needs is kept. */
  edit?: string;
  /** Lifts the switch only if this is true of its record. */
  when?: (entry: SwitchRecord) => boolean;
}

/** Removes a field, then each ancestor that it leaves empty, up to `highest`. */
function without(manifest: JsonObject, keys: string[], highest: number): JsonObject {
  const next = withValue(manifest, keys, undefined);
  const parent = keys.slice(0, -1);
  return parent.length >= highest && equal(dig(next, ...parent), {}) ? without(next, parent, highest) : next;
}

function restore(live: JsonObject, { field, previous }: SwitchRecord): Plan {
  const keys = fromPointer(field);
  const manifest =
    'absent' in previous
      ? without(manifestOf(live), keys, fromPointer(previous.absent).length)
      : withValue(manifestOf(live), keys, previous.value);
  return { manifest, warnings: [] };
}

function leaveChanged(live: JsonObject, { field }: SwitchRecord): Plan {
  const [holder] = holdersOf(live, field);
  const who = holder ? describeOwner(holder).name : 'Someone';
  const warning = `${who} changed the switch on ${nameOf(refOf(live))} during the pause, so it is left as it is.`;
  return { manifest: manifestOf(live), warnings: [warning] };
}

/** Another tool's pause has no record, and "no key" means running. */
function clear(live: JsonObject, fields: string[]): Plan {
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
  return { manifest, warnings };
}

function withoutEdit(dependent: Dependent, edit: string | undefined): Dependent[] {
  const edits = edit === undefined ? [] : (dependent.edits ?? []).filter((each) => each !== edit);
  return edits.length > 0 ? [{ ...dependent, edits }] : [];
}

/** `definition` is absent for a recorded switch that no longer applies, or is not known here. */
export function planResume(
  live: JsonObject,
  id: string,
  definition: Switch | undefined,
  { only, edit, when }: Limits = {},
): ResumePlan {
  const entry = recordedOn(live).get(id);
  const untouched = { manifest: manifestOf(live), warnings: [] };
  if (when && !(entry && when(entry))) return untouched;
  if (only && !entry?.for.some(only)) return untouched;
  if (entry?.resuming) return { ...untouched, ends: true, unfinished: true };
  const others =
    only && entry ? entry.for.flatMap((each) => (only(each) ? withoutEdit(each, edit) : [each])) : [];
  if (entry && others.length > 0) {
    return {
      manifest: withRecord(manifestOf(live), live, id, withDependents(entry, others)),
      warnings: [`${nameOf(refOf(live))} stays paused for ${others.map(nameOf).join(', ')}.`],
    };
  }
  const undoSwitch = entry && (isAsRecorded(live, entry) ? restore : leaveChanged);
  const { manifest, warnings } = undoSwitch
    ? undoSwitch(live, entry)
    : clear(live, definition ? fieldsInForce(definition, live) : []);
  // Whoever changes a value owns it, so owners come back in a later write, and only the record knows them.
  if (entry && undoSwitch === restore && 'owners' in entry.previous) {
    const marked = withRecord(manifest, live, id, { ...entry, resuming: true });
    return { manifest: marked, warnings, ends: true, unfinished: true };
  }
  return { manifest: withRecord(manifest, live, id, undefined), warnings, ends: true };
}

/** The entries once a restored switch is its previous owners' again. */
export function givenBack(entries: Entry[], live: JsonObject, id: string): Entry[] {
  const entry = recordedOn(live).get(id);
  if (!entry || !('owners' in entry.previous) || !holdsRestored(live, entry)) return entries;
  const path = pathOfPointer(entry.field);
  const owners = entry.previous.owners.map(({ fieldsV1, ...owner }) => ({
    ...owner,
    fields: fieldsV1 ? fromFieldsV1(fieldsV1) : setOf([path]),
  }));
  const isOurs = ({ manager }: Entry): boolean => manager === PAUSE_MANAGER;
  return grant(revoke(entries, isOurs, allClaims(claimsOn(entries, [path]))), owners);
}

/** Removes the record of an unfinished resume, unless someone has paused again in the meantime. */
export function planForget(live: JsonObject, id: string): ResumePlan {
  return recordedOn(live).get(id)?.resuming
    ? { manifest: withRecord(manifestOf(live), live, id, undefined), warnings: [], ends: true }
    : { manifest: manifestOf(live), warnings: [] };
}
