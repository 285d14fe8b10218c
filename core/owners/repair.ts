import type { Owner } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { OwnedField } from '#core/api/object.ts';
import type { Ownership, Repair, RepairRequest } from '#core/api/ownership.ts';
import type { Shape } from '#core/api/schema.ts';
import { allClaims, claimsOn, grant, revoke } from '#core/fields/claims.ts';
import { distinctOwners, entriesOf, type Entry, ownerId, ownerOf } from '#core/fields/entries.ts';
import { type FieldSet, has, leavesOf, pathsOf, setOf, touches, union } from '#core/fields/field-set.ts';
import { locate, pathAt } from '#core/fields/locate.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { describePath, type FieldPath, fieldSegment, itemKeyOf, itemsAlong } from '#core/fields/path.ts';
import { fromPointer, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner, rawName } from '#core/managers/describe.ts';
import { refOf } from '#core/object/identity.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';

export interface RepairPlan extends Omit<Repair, 'id'> {
  /** managedFields as they should be. */
  entries: Entry[];
}

const refuse = (message: string): never => {
  throw new Failure('invalid', message);
};

function pathOfField(live: JsonObject, shape: Shape, pointer: string): FieldPath {
  const steps = fromPointer(pointer);
  if (valueAtSteps(live, steps) === undefined) refuse(`The object has no field ${pointer}.`);
  const path = pathAt(live, shape, steps);
  if (path.length < steps.length)
    refuse(`${pointer} is part of ${describePath(path)}, which is owned as a whole.`);
  return path;
}

function recipientOf({ action, from, to }: RepairRequest): Owner | undefined {
  if (action === 'release') return to && refuse('A release has no `to`: nobody gets the fields.');
  if (!to?.manager) return refuse('Name the manager that gets the fields, in `to`.');
  if (ownerId(to) === ownerId(from)) refuse(`${rawName(from)} holds these fields already.`);
  if (action === 'adopt' && (from.operation !== 'Update' || to.operation !== 'Apply')) {
    refuse('An adoption moves fields from an Update manager to an Apply manager.');
  }
  return to;
}

/** An applier's claim inside a list item is sound only with a claim on the item, unless another has that. */
function orphanedItems(moved: FieldSet, entries: Entry[]): FieldSet {
  const held = allClaims(entries);
  const items = pathsOf(moved).flatMap(itemsAlong);
  return setOf(
    items
      .filter((path) => !has(held, path) && !has(moved, path))
      .flatMap((item) => [
        item,
        ...Object.keys(itemKeyOf(item.at(-1)) ?? {}).map((key) => [...item, fieldSegment(key)]),
      ]),
  );
}

function warningsOn({ action, from }: RepairRequest, to: Owner | undefined): string[] {
  const warnings = [];
  if (to?.operation === 'Apply') {
    const consequence = `${describeOwner(to).name} deletes what it owns and does not declare`;
    warnings.push(
      `${consequence}: at its next apply, each of these fields gets the value in its manifest, or goes.`,
    );
  }
  if (from.operation === 'Apply' && !describeOwner(from).person) {
    warnings.push(
      `If ${describeOwner(from).name} still declares these fields, its next apply claims them again.`,
    );
  }
  if (action === 'release')
    warnings.push('A field that nobody owns can be changed by anyone without a conflict.');
  return warnings;
}

/** What a repair does to an object's entries. Throws if it cannot be made as asked. */
export function planRepair(live: JsonObject, shape: Shape, request: RepairRequest): RepairPlan {
  const { from, pointers } = request;
  const { apiVersion } = refOf(live);
  const to = recipientOf(request);
  const before = entriesOf(live);
  // The paths of another API version mean other fields, so such an entry can only go as a whole.
  const isWhole = !to && !pointers;
  const isNamed = (entry: Entry): boolean =>
    ownerId(entry) === ownerId(from) && entry.apiVersion === (from.apiVersion ?? entry.apiVersion);
  const isSource = (entry: Entry): boolean => isNamed(entry) && (isWhole || entry.apiVersion === apiVersion);

  const [named] = before.filter(isNamed);
  if (!named) return refuse(`${rawName(from)} holds nothing on this object.`);
  if (!before.some(isSource))
    refuse(
      `${rawName(from)} wrote at ${named.apiVersion}. Open the object at that version to move its fields.`,
    );
  if (pointers?.length === 0) refuse('Name at least one field, or leave `pointers` out to move all.');
  const scope = pointers?.map((pointer) => pathOfField(live, shape, pointer)) ?? [[]];
  const moved = allClaims(claimsOn(before.filter(isSource), scope));
  const missed = scope.find((path) => !touches(moved, path));
  if (missed) refuse(`${rawName(from)} does not hold ${describePath(missed) || 'anything'}.`);

  const left = revoke(before, isSource, moved);
  const existing =
    to && before.find((entry) => ownerId(entry) === ownerId(to) && entry.operation === 'Apply');
  if (to && existing && existing.apiVersion !== apiVersion) {
    refuse(
      `${rawName(to)} applies ${existing.apiVersion}. Open the object at that version to give it fields.`,
    );
  }
  const fields = to?.operation === 'Apply' ? union(moved, orphanedItems(moved, left)) : moved;
  const entries = to ? grant(left, [{ ...ownerOf({ ...to, time: named.time }), apiVersion, fields }]) : left;

  const warnings = warningsOn(request, to);
  if (entries.length === 0) {
    refuse(
      'This is the last entry. Without one, the cluster stops recording who changes this object. ' +
        'Hand its fields to another manager instead.',
    );
  }
  const described = leavesOf(moved).map((path) => {
    const steps = locate(live, shape, path)?.steps;
    const owners = distinctOwners(entries.filter((entry) => has(entry.fields, path)));
    return { pointer: steps && toPointer(steps), path, owners };
  });
  return { entries, fields: described, warnings };
}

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
