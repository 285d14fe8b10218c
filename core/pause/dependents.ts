import { fromFieldsV1, toFieldsV1 } from '#core/fields/field-set.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { type Claims, claimsNow } from '#core/reconcilers/claims.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { type Dependent, recordedOn } from './record.ts';
import { switchesAgainst } from './switches.ts';

// A pause record lists the objects that depend on the pause, each with its claims from before any edit.

/** The object as a pause record names it. */
export function dependentOf(object: JsonObject, against: Parent | undefined): Dependent {
  const dependent = { ...refOf(object), uid: uidOf(object) };
  if (!against) return dependent;
  const { reconciler, others } = claimsNow(object, against);
  return { ...dependent, held: { reconciler: toFieldsV1(reconciler), others: toFieldsV1(others) } };
}

/** The claims on the object when each of the pauses against this reconciler began. */
export function claimsAtPause(object: JsonObject, parent: Parent): Claims[] {
  return switchesAgainst(parent, object)
    .flatMap(({ definition, target }) => recordedOn(target).get(definition.id)?.for ?? [])
    .flatMap(({ uid, held }) => (uid === uidOf(object) && held ? [held] : []))
    .map(({ reconciler, others }) => ({
      reconciler: fromFieldsV1(reconciler),
      others: fromFieldsV1(others),
    }));
}
