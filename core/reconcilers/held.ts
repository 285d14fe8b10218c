import { allClaims } from '#core/fields/claims.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import { type FieldSet, fromFieldsV1, toFieldsV1 } from '#core/fields/field-set.ts';
import type { JsonObject } from '#core/json/value.ts';
import { PAUSE_MANAGER } from '#core/managers/names.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import type { Parent } from './chain.ts';
import { type Need, recordedOn } from './record.ts';
import { switchesAgainst } from './switches.ts';

/**
 * The fields that a reconciler applies, and those of everyone else. Taking a field erases the
 * reconciler's claim, so any of the others' fields may be in its source too.
 */
export interface Held {
  reconciler: FieldSet;
  others: FieldSet;
}

/** The entries that may hold a field of the manifest. */
export const writersOf = (object: JsonObject): Entry[] =>
  entriesOf(object).filter(
    ({ subresource, manager }) => subresource !== 'status' && manager !== PAUSE_MANAGER,
  );

export function heldNow(object: JsonObject, { tie }: Parent): Held {
  const applies = ({ manager, operation }: Entry): boolean =>
    manager === tie.manager && operation === 'Apply';
  const writers = writersOf(object);
  return {
    reconciler: allClaims(writers.filter(applies)),
    others: allClaims(writers.filter((entry) => !applies(entry))),
  };
}

/** What the recorded pauses remember from before any edit that they protect. */
export function heldAtPause(object: JsonObject, parent: Parent): Held[] {
  return switchesAgainst(parent, object)
    .flatMap(({ row, carrier }) => recordedOn(carrier).get(row.id)?.for ?? [])
    .flatMap(({ uid, held }) => (uid === uidOf(object) && held ? [held] : []))
    .map(({ reconciler, others }) => ({
      reconciler: fromFieldsV1(reconciler),
      others: fromFieldsV1(others),
    }));
}

/** The object as a pause record names it. */
export function needOf(object: JsonObject, against: Parent | undefined): Need {
  const need = { ...refOf(object), uid: uidOf(object) };
  if (!against) return need;
  const { reconciler, others } = heldNow(object, against);
  return { ...need, held: { reconciler: toFieldsV1(reconciler), others: toFieldsV1(others) } };
}
