import { claimsOn } from '#core/fields/claims.ts';
import { entriesOf, ownerOf } from '#core/fields/entries.ts';
import { toFieldsV1 } from '#core/fields/field-set.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { holdersOf, pathOfPointer, valueAtPointer } from '#core/fields/pointers.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { dig, equal, isObject, type JsonObject, stringAt, withValue } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { type Awaiting, withAwaiting } from './proposals.ts';
import { type Dependent, isDue, recordedOn, type SwitchRecord, withRecord } from './record.ts';
import { fieldToSet } from './rollback.ts';
import { fieldsInForce, isOn } from './switches.ts';
import { canTakeOver, fieldHeld } from './take-over.ts';

/** What to write to the object that carries a switch, and what to tell the user about it. */
export interface Plan {
  manifest: JsonObject;
  warnings: string[];
}

export interface PausePlan extends Plan {
  /** Whether it sets the switch or adds a dependent to it, so that there is something to take back. */
  made?: true;
}

export interface Pauser extends Pick<SwitchRecord, 'by' | 'reason' | 'since'> {
  /** Null means no end. If absent, an earlier end is kept as long as it has not passed. */
  until?: string | null;
  awaiting?: Awaiting;
}

/** Whether the switch is as we set it. One that was lifted and set again by another tool is theirs. */
export function isAsRecorded(live: JsonObject, { field, value }: SwitchRecord): boolean {
  const holders = holdersOf(live, field);
  const ours = holders.length === 0 || holders.some(({ manager }) => manager === PAUSE_MANAGER);
  return ours && (valueAtPointer(live, field) ?? null) === value;
}

/** Whether a resume has put the previous value back, and we still hold it in its owners' place. */
export function holdsRestored(live: JsonObject, { resuming, field, previous }: SwitchRecord): boolean {
  const ours = entriesOf(live).filter(({ manager }) => manager === PAUSE_MANAGER);
  const isBack = 'value' in previous && equal(valueAtPointer(live, field), previous.value);
  return resuming === true && isBack && claimsOn(ours, [pathOfPointer(field)]).length > 0;
}

/** The pause ends with its last dependent's end, and never if one of them has none. */
export function withDependents(entry: SwitchRecord, dependents: Dependent[]): SwitchRecord {
  const ends = dependents.flatMap(({ until }) => until ?? []);
  return {
    ...entry,
    for: dependents,
    until: ends.length === dependents.length ? ends.toSorted().at(-1) : undefined,
  };
}

function previousOf(live: JsonObject, field: string): SwitchRecord['previous'] {
  const keys = fromPointer(field);
  const value = dig(live, ...keys);
  if (value !== undefined) {
    const owners = claimsOn(entriesOf(live), [pathOfPointer(field)]).map((entry) =>
      Object.assign(ownerOf(entry), {
        apiVersion: entry.apiVersion,
        fieldsV1: isObject(value) ? toFieldsV1(entry.fields) : undefined,
      }),
    );
    return { value, owners };
  }
  const depth = keys.findIndex((_, index) => dig(live, ...keys.slice(0, index + 1)) === undefined);
  return { absent: toPointer(keys.slice(0, depth + 1)) };
}

const isSame = (a: Dependent, b: Dependent): boolean => a.uid === b.uid && a.switch === b.switch;

/** What was paused for edits alone counts each of them. Once it is asked for outright, no edit takes it back. */
const editsOf = (known: Dependent, joining: Dependent): Dependent['edits'] =>
  known.edits && joining.edits && [...new Set([...known.edits, ...joining.edits])];

/** One user's words are never put under another's name. */
function reasonAfter(earlier: SwitchRecord, { by, reason }: Pauser): string | undefined {
  if (!reason) return earlier.reason;
  return earlier.by === by ? reason : (earlier.reason ?? `${reason} (added by ${by})`);
}

/** Joins or extends a pause. It keeps the value to restore; only the reason, the dependents and the end change. */
function pauseAgain(
  live: JsonObject,
  id: string,
  earlier: SwitchRecord,
  pauser: Pauser,
  dependent: Dependent,
): PausePlan {
  const name = nameOf(refOf(live));
  // One who paused a whole reconciler, and then commits a fix to one of its objects, means that pause.
  const isMeant = (each: Dependent): boolean =>
    pauser.awaiting !== undefined && earlier.by === pauser.by && each.uid === uidOf(live) && !each.switch;
  const known = earlier.for.find((each) => isSame(each, dependent)) ?? earlier.for.find(isMeant);
  const keepsEnd = pauser.until === undefined && known && !isDue(known, Date.parse(pauser.since));
  const until = keepsEnd ? known.until : (pauser.until ?? undefined);
  const ours = withAwaiting(
    known
      ? { ...known, until, freeze: dependent.freeze, edits: editsOf(known, dependent) }
      : { ...dependent, until },
    pauser.awaiting,
  );
  const dependents = known
    ? earlier.for.map((each) => (each === known ? ours : each))
    : [...earlier.for, ours];
  const reason = reasonAfter(earlier, pauser);
  const entry = withDependents({ ...earlier, reason }, dependents);

  const hasNewTerms =
    pauser.until !== undefined || pauser.awaiting !== undefined || reason !== earlier.reason;
  const kept = pauser.reason && !reason?.includes(pauser.reason) ? ', whose reason is kept' : '';
  const isAmendment = known && hasNewTerms && earlier.by === pauser.by;
  const warnings = isAmendment ? [] : [`${name} was already paused by ${earlier.by}${kept}.`];
  const isOutlasted = pauser.awaiting?.untilLanded && dependents.some((each) => !each.untilLanded);
  if (isOutlasted || (ours.until && entry.until !== ours.until))
    warnings.push(`${name} stays paused for longer, as another pause needs it.`);
  return {
    manifest: withRecord(manifestOf(live), live, id, entry),
    warnings,
    made: known ? undefined : true,
  };
}

type Setting = Pick<SwitchRecord, 'field' | 'value' | 'previous'>;

/** Nothing tells what a switch that is on already was before, and "no key" means running. */
function asFound(live: JsonObject, { value }: Switch, field: string): Setting {
  return { field, value: stringAt(live, ...fromPointer(field)) ?? value, previous: { absent: field } };
}

function toWrite(live: JsonObject, definition: Switch, earlier?: SwitchRecord, remove?: string): Setting {
  const field = remove ?? fieldToSet(definition, live);
  const isRestored = earlier?.field === field && holdsRestored(live, earlier);
  return {
    field,
    value: remove ? null : definition.value,
    previous: isRestored ? earlier.previous : previousOf(live, field),
  };
}

/** With `remove`, the pause takes that field away, in place of setting the switch's own field. */
export function planPause(
  live: JsonObject,
  definition: Switch,
  pauser: Pauser,
  dependent: Dependent,
  remove?: string,
): PausePlan {
  const earlier = recordedOn(live).get(definition.id);
  if (earlier && isAsRecorded(live, earlier))
    return pauseAgain(live, definition.id, earlier, pauser, dependent);
  const held = fieldHeld(definition, live);
  if (isOn({ definition, target: live }) && !held) {
    if (fieldsInForce(definition, live).length === 0) {
      const idle = `${nameOf(refOf(live))} acts only when someone asks it to, so there is nothing to pause.`;
      return { manifest: manifestOf(live), warnings: [idle] };
    }
    const end = pauser.until || pauser.awaiting?.untilLanded ? ', with no end' : '';
    const offer = canTakeOver({ definition, target: live })
      ? ' To make it yours, take it over (--take-over).'
      : '';
    const warning = `${nameOf(refOf(live))} was already paused by another tool, and is left as it is${end}.${offer}`;
    return { manifest: manifestOf(live), warnings: [warning] };
  }
  const { until, awaiting, ...who } = pauser;
  const { field, value, previous } = held
    ? asFound(live, definition, held)
    : toWrite(live, definition, earlier, remove);
  const others = earlier && !earlier.resuming ? earlier.for.filter((each) => !isSame(each, dependent)) : [];
  const entry = withDependents({ ...who, for: [], field, value, previous }, [
    ...others,
    withAwaiting({ ...dependent, until: until ?? undefined }, awaiting),
  ]);
  const manifest = withValue(manifestOf(live), fromPointer(field), value ?? undefined);
  return { manifest: withRecord(manifest, live, definition.id, entry), warnings: [], made: true };
}
