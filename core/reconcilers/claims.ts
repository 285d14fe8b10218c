import type { Owner } from '#core/api/common.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf, type Entry, readOwner } from '#core/fields/entries.ts';
import type { FieldSet } from '#core/fields/field-set.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { type JsonObject, listAt } from '#core/json/value.ts';
import type { Parent } from './parent.ts';

/**
 * The fields that a reconciler applies, and those of everyone else. Taking a field erases the
 * reconciler's claim, so any of the others' fields may be in its source too.
 */
export interface Claims {
  reconciler: FieldSet;
  others: FieldSet;
}

const isWriter = ({ subresource, manager }: Owner): boolean =>
  subresource !== 'status' && manager !== PAUSE_MANAGER;

/** The entries that may hold a field of the manifest. */
export const writersOf = (object: JsonObject): Entry[] => entriesOf(object).filter(isWriter);

/**
 * Whether the manager has written to the object, or with `operation` has done so in that way.
 * It reads no fields, since a scan asks this of every object.
 */
export const hasWritten = (
  object: JsonObject,
  manager: string | undefined,
  operation?: Entry['operation'],
): boolean =>
  listAt(object, 'metadata', 'managedFields')
    .map(readOwner)
    .some(
      (entry) =>
        isWriter(entry) && entry.manager === manager && entry.operation === (operation ?? entry.operation),
    );

export function claimsNow(object: JsonObject, { type, object: reconciler }: Parent): Claims {
  const keepsUpdates = reconciler !== undefined && type.keepsUpdates?.(reconciler) === true;
  const applies = ({ manager, operation }: Entry): boolean =>
    manager === type.manager && (operation === 'Apply' || keepsUpdates);
  const writers = writersOf(object);
  return {
    reconciler: allClaims(writers.filter(applies)),
    others: allClaims(writers.filter((entry) => !applies(entry))),
  };
}
