import { equal, type Json, member } from '#core/json/value.ts';
import type { FieldSet } from './field-set.ts';
import { fieldNameOf, type FieldPath, itemKeyOf, type Segment, valueSegment } from './path.ts';

// managedFields says nothing of a list's order, so a change of order has no owner.
// A set can carry it, as the order of its children.

function positionIn(list: Json[], segment: Segment): number {
  const key = itemKeyOf(segment);
  return list.findIndex((item) =>
    key
      ? Object.entries(key).every(([name, value]) => equal(member(item, name), value))
      : valueSegment(item) === segment,
  );
}

/** Each child with its part of `value` and, for an item that is in its list, its position. */
function childrenIn(
  { children }: FieldSet,
  value: Json | undefined,
): { segment: Segment; set: FieldSet; value: Json | undefined; position: number }[] {
  return [...children].map(([segment, set]) => {
    if (!Array.isArray(value))
      return { segment, set, value: member(value, fieldNameOf(segment) ?? ''), position: -1 };
    const position = positionIn(value, segment);
    return { segment, set, value: value[position], position };
  });
}

/** The same set, with the items of each list in the order that they have in `value`. */
export function inListOrder(set: FieldSet, value: Json | undefined): FieldSet {
  const children = childrenIn(set, value).toSorted((a, b) => a.position - b.position);
  return {
    ...set,
    children: new Map(children.map((child) => [child.segment, inListOrder(child.set, child.value)])),
  };
}

/** The lists in which `value` has the items of such a set in another order. */
export function reorderedLists(
  ordered: FieldSet,
  value: Json | undefined,
  path: FieldPath = [],
): FieldPath[] {
  const children = childrenIn(ordered, value).filter((child) => child.value !== undefined);
  const moved = children.some(({ position }, index) => position < (children[index - 1]?.position ?? -1));
  const below = children.flatMap((child) => reorderedLists(child.set, child.value, [...path, child.segment]));
  return moved ? [path, ...below] : below;
}
