import { grant, isSameEntry, revoke } from '#core/fields/claims.ts';
import type { Entry } from '#core/fields/entries.ts';
import { setOf } from '#core/fields/field-set.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { holdersOf, pathOfPointer } from '#core/fields/pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';
import { fieldsInForce, type PauseOption } from './switches.ts';

// Taking over another tool's pause changes no value. Kadastre first becomes the switch's owner, and then records it.

/** False for a pause that a reconciler applies from its source, and would set again after a resume. */
export function canTakeOver({ definition, target }: PauseOption): boolean {
  const fields = fieldsInForce(definition, target);
  const reconciles = ({ manager }: Entry): boolean =>
    MANAGERS.some((known) => known.reconciles && known.manager === manager);
  return fields.length > 0 && !fields.flatMap((field) => holdersOf(target, field)).some(reconciles);
}

/** The field of a switch that is on, and ours. Without a record, it was taken over, or its record was lost. */
export const fieldHeld = (definition: Switch, live: JsonObject): string | undefined =>
  fieldsInForce(definition, live).find((field) =>
    holdersOf(live, field).some(({ manager }) => manager === PAUSE_MANAGER),
  );

/** The entries once the switch is ours alone. */
export function takenOver(entries: Entry[], live: JsonObject, definition: Switch): Entry[] {
  const [field] = fieldsInForce(definition, live);
  if (field === undefined || fieldHeld(definition, live)) return entries;
  const path = pathOfPointer(field);
  const fields = setOf([path]);
  // Whoever set the first key of a map also holds the map, which alone would pass for a manual change.
  const theirs = setOf([path, path.slice(0, -1)]);
  const holders = holdersOf(live, field);
  const { apiVersion } = refOf(live);
  return grant(
    revoke(entries, (entry) => holders.some((holder) => isSameEntry(holder, entry)), theirs),
    [{ manager: PAUSE_MANAGER, operation: 'Apply', apiVersion, fields }],
  );
}
