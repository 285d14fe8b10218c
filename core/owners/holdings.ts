import type { Owner } from '#core/api/common.ts';
import type { Holding } from '#core/api/ownership.ts';
import type { Shape } from '#core/api/schema.ts';
import { entriesOf, ownerId, ownerOf } from '#core/fields/entries.ts';
import { leavesOf, touches } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { ownedFields } from '#core/fields/owned-fields.ts';
import type { JsonObject } from '#core/json/value.ts';
import { hasCopiedMarks } from '#core/reconcilers/chain.ts';
import { RECONCILER_TYPES } from '#core/reconcilers/tools.ts';
import { leafFields } from './fields.ts';

export function holdingsOf(object: JsonObject, shape: Shape, goneVersions: Set<string>): Holding[] {
  const leaves = leafFields(ownedFields(object, shape));
  return entriesOf(object).map((entry) => {
    const { apiVersion, fields } = entry;
    const id = ownerId(entry);
    const held = leaves.filter(
      ({ path, owners }) => touches(fields, path) && owners.some((owner) => ownerId(owner) === id),
    );
    const alone = held.filter(({ owners }) => owners.length === 1).length;
    const unmatched = leavesOf(fields).filter((path) => !locate(object, shape, path));
    const gone = goneVersions.has(apiVersion);
    return { ...ownerOf(entry), apiVersion, gone, alone, shared: held.length - alone, unmatched };
  });
}

/** A reconciler that has lost every field has no entry, but the object's marks still name it. */
export function reconcilerManagers(object: JsonObject): Owner[] {
  const entries = entriesOf(object).filter(({ subresource }) => !subresource);
  return RECONCILER_TYPES.flatMap((type): Owner[] => {
    const { manager } = type;
    const named = type.find?.(object);
    if (!manager || !named || hasCopiedMarks(object, type)) return [];
    const own = entries.filter((entry) => entry.manager === manager);
    if (named.guess && own.length === 0) return [];
    const updates = own.length > 0 && own.every(({ operation }) => operation === 'Update');
    return [{ manager, operation: updates ? 'Update' : 'Apply' }];
  });
}
