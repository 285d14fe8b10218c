import type { OwnedField } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import { toPointer } from '#core/json/pointer.ts';
import { isObject, type JsonObject } from '#core/json/value.ts';
import { distinctOwners, type Entry, entriesOf } from './entries.ts';
import { subset } from './field-set.ts';
import type { Located } from './locate.ts';
import type { FieldPath } from './path.ts';
import { childrenOf } from './shape.ts';

function wholeness({ value }: Located): Pick<OwnedField, 'whole'> {
  if (Array.isArray(value)) return { whole: 'list' };
  return isObject(value) ? { whole: 'map' } : {};
}

function collect(at: Located, path: FieldPath, entries: Entry[]): OwnedField[] {
  if (entries.length === 0) return [];
  const children = childrenOf(at.value, at.shape);
  const below = (children ?? []).flatMap(({ segment, step, value, shape }) => {
    const inside = entries
      .filter(({ fields }) => fields.children.has(segment))
      .map((entry) => ({ ...entry, fields: subset(entry.fields, [segment]) }));
    return collect({ value, shape, steps: [...at.steps, step] }, [...path, segment], inside);
  });
  // A claim inside a value that has since become atomic is a claim on all of it.
  const owners = distinctOwners(children ? entries.filter(({ fields }) => fields.member) : entries);
  if (owners.length === 0) return below;
  return [{ pointer: toPointer(at.steps), path, owners, ...(children ? {} : wholeness(at)) }, ...below];
}

/** Every field of the object that has an owner, in the object's order. */
export function ownedFields(object: JsonObject, shape: Shape): OwnedField[] {
  return collect({ value: object, shape, steps: [] }, [], entriesOf(object));
}
