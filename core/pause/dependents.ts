import { fromFieldsV1, toFieldsV1 } from '#core/fields/field-set.ts';
import { inListOrder } from '#core/fields/list-order.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { type Claims, claimsNow } from '#core/reconcilers/claims.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { type Dependent, recordedOn, type SwitchRecord } from './record.ts';
import { switchesAgainst } from './switches.ts';

// A pause record lists the objects that depend on the pause, each with its claims from before any edit.

/** The object as a pause record names it. */
export function dependentOf(object: JsonObject, against: Parent | undefined): Dependent {
  const dependent = { ...refOf(object), uid: uidOf(object) };
  if (!against) return dependent;
  const { reconciler, others } = claimsNow(object, against);
  const ordered = inListOrder(reconciler, object);
  return {
    ...dependent,
    held: { reconciler: toFieldsV1(ordered), others: toFieldsV1(others), ordered: true },
  };
}

export type ClaimsAtPause = Claims & { ordered?: boolean };

function claimsIn(records: SwitchRecord[], object: JsonObject): ClaimsAtPause[] {
  return records
    .flatMap((record) => record.for)
    .flatMap(({ uid, held }) => (uid === uidOf(object) && held ? [held] : []))
    .map(({ reconciler, others, ordered }) => ({
      reconciler: fromFieldsV1(reconciler),
      others: fromFieldsV1(others),
      ordered,
    }));
}

/** The claims on the object when each of the pauses against this reconciler began. */
export function claimsAtPause(object: JsonObject, parent: Parent): ClaimsAtPause[] {
  const records = switchesAgainst(parent, object).flatMap(
    ({ definition, target }) => recordedOn(target).get(definition.id) ?? [],
  );
  return claimsIn(records, object);
}

/** The same for the pauses that the object carries itself, which outlive an edit to its reconciler's marks. */
export const claimsAtOwnPauses = (object: JsonObject): ClaimsAtPause[] =>
  claimsIn([...recordedOn(object).values()], object);
