import type { Shape } from '#core/api/schema.ts';
import type { FieldChange } from '#core/api/timeline.ts';
import { weave } from '#core/edit/merge.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, itemKeyOf, keySegment, valueSegment } from '#core/fields/path.ts';
import { childrenOf, childShape } from '#core/fields/shape.ts';
import { fromPointer, withValueAtSteps } from '#core/json/pointer.ts';
import { isObject, type Json, listAt, member, objectAt, omit } from '#core/json/value.ts';

type Value = Json | undefined;

/**
 * Sets or removes a field. A list's item that is missing goes where `steps` says it was.
 * A map or a list that a removal leaves empty goes too, as it most likely came with the field.
 */
function put(parent: Value, shape: Shape, path: FieldPath, steps: string[], value: Value): Value {
  const [segment, ...rest] = path;
  if (segment === undefined) return value;
  const inside = (child: Value): Value => put(child, childShape(shape, segment), rest, steps.slice(1), value);

  const name = fieldNameOf(segment);
  if (name !== undefined) {
    const [was, map] = [member(parent, name), objectAt(parent)];
    const child = inside(was);
    if (child !== undefined) return { ...map, [name]: child };
    if (was === undefined) return parent;
    return Object.keys(map).length > 1 ? omit(map, [name]) : undefined;
  }

  const items = childrenOf(parent, shape) ?? [];
  const found = items.findIndex((item) => item.segment === segment);
  if (found < 0 && value === undefined) return parent;
  const child = inside(items[found]?.value ?? itemKeyOf(segment));
  // Items that repeat a key are one field, whose value is the list of them.
  const placed = child === undefined ? [] : itemKeyOf(segment) && Array.isArray(child) ? child : [child];
  const list = items
    .filter((item) => item.segment !== segment)
    .map((item) => item.value)
    .toSpliced(found < 0 ? Number(steps[0]) : found, 0, ...placed);
  return list.length > 0 ? list : undefined;
}

/** Sorts a list by the keys of its items. One that `keys` does not name stays behind its neighbour. */
function arrange(object: Json, shape: Shape, path: FieldPath, keys: Json[]): Value {
  const list = locate(object, shape, path);
  const items = list && childrenOf(list.value, list.shape);
  if (!list || !items) return object;
  const order = weave(
    keys.map((key) => (list.shape.keys && isObject(key) ? keySegment(key) : valueSegment(key))),
    items.map(({ segment }) => segment),
  );
  const sorted = items.toSorted((a, b) => order.indexOf(a.segment) - order.indexOf(b.segment));
  return withValueAtSteps(
    object,
    list.steps,
    sorted.map(({ value }) => value),
  );
}

/** An object with each changed field as it was on one side of the changes, and all else as it is. */
export function withSide(object: Json, shape: Shape, changes: FieldChange[], side: 'before' | 'after'): Json {
  // A pointer counts the items of its own side, so those of the other side go first, and the order is set first.
  const rank = (change: FieldChange): number =>
    change[side] === undefined ? 0 : change.op === 'reorder' ? 1 : 2;
  return changes
    .filter(({ withheld }) => !withheld)
    .toSorted((a, b) => rank(a) - rank(b))
    .reduce<Json>(
      (result, { op, path, pointer, [side]: value }) =>
        (op === 'reorder'
          ? arrange(result, shape, path, listAt(value))
          : put(result, shape, path, fromPointer(pointer), value)) ?? {},
      object,
    );
}
