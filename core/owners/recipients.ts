import type { Owner } from '#core/api/common.ts';
import type { OwnedField } from '#core/api/object.ts';
import type { Ownership, RepairRequest } from '#core/api/ownership.ts';
import { distinctOwners, ownerId } from '#core/fields/entries.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { MANAGERS } from '#core/reconcilers/tools.ts';

/** Who could take what `from` holds of these fields, the likeliest first. */
export function recipientsFor(
  { holdings, reconcilers }: Ownership,
  { action, from }: Pick<RepairRequest, 'action' | 'from'>,
  fields: OwnedField[],
): Owner[] {
  const isSource = (owner: Owner): boolean => ownerId(owner) === ownerId(from);
  const moving = fields.filter(({ owners }) => owners.some(isSource));
  const specialists = MANAGERS.filter(
    ({ onlyField }) => moving.length === 1 && moving[0]?.pointer === onlyField,
  ).map(({ manager, subresource }): Owner => ({ manager, operation: 'Update', subresource }));
  const present = holdings.filter(
    ({ gone, subresource, manager }) => !gone && !subresource && manager !== PAUSE_MANAGER,
  );
  return distinctOwners([...reconcilers, ...specialists, ...present]).filter(
    (owner) => !isSource(owner) && (action !== 'adopt' || owner.operation === 'Apply'),
  );
}
