import type { Shape } from '#core/api/schema.ts';
import { type FieldPath, itemKeyOf, type Segment } from '#core/fields/path.ts';
import { type Child, childrenOf } from '#core/fields/shape.ts';
import type { Steps } from '#core/json/pointer.ts';
import { equal, isObject, type Json, type JsonObject, member } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';

export interface Difference {
  op: 'add' | 'replace' | 'remove' | 'reorder';
  path: FieldPath;
  /** Where the field is afterwards, or for a removal where it was. */
  steps: Steps;
  /** For a reorder, the keys of the items. */
  before?: Json;
  after?: Json;
}

interface Side {
  value: Json;
  shape: Shape;
  steps: Steps;
}

/** Items that repeat a key are one field to the API server, so they are compared as one list. */
function bySegment(parent: Side, children: Child[]): Map<Segment, Side> {
  const groups = new Map<Segment, [Child, ...Child[]]>();
  for (const child of children) groups.set(child.segment, [...(groups.get(child.segment) ?? []), child]);
  return new Map(
    [...groups].map(([segment, group]) => {
      const [{ value, shape, step }] = group;
      const repeats = { value: group.map((item) => item.value), shape: {} };
      return [
        segment,
        { ...(group.length > 1 ? repeats : { value, shape }), steps: [...parent.steps, step] },
      ];
    }),
  );
}

function additions(path: FieldPath, added: Side): Difference[] {
  const isItem = typeof added.steps.at(-1) === 'number';
  const children = isItem ? undefined : childrenOf(added.value, added.shape);
  if (!children?.length) return [{ op: 'add', path, steps: added.steps, after: added.value }];
  return [...bySegment(added, children)].flatMap(([segment, child]) => additions([...path, segment], child));
}

/** The keys of the items that both lists have equally often, in the order of the first. */
function sharedOrder(items: Child[], others: Child[]): Json[] {
  const surplus = new Map<Segment, number>();
  for (const { segment } of items) surplus.set(segment, (surplus.get(segment) ?? 0) + 1);
  for (const { segment } of others) surplus.set(segment, (surplus.get(segment) ?? 0) - 1);
  return items
    .filter(({ segment }) => surplus.get(segment) === 0)
    .map((item) => itemKeyOf(item.segment) ?? item.value);
}

/** Leaves out the keys of a map that are the same in `other`, which in a large map are nearly all. */
function unshared(value: Json, other: Json): Json {
  if (!isObject(value) || !isObject(other)) return value;
  return Object.fromEntries(
    Object.entries(value).filter(([key, child]) => !equal(child, member(other, key))),
  );
}

function compare(path: FieldPath, before: Side, after: Side): Difference[] {
  if (equal(before.value, after.value)) return [];
  const isList = Array.isArray(after.value);
  const oldChildren = childrenOf(unshared(before.value, after.value), before.shape);
  const newChildren = childrenOf(unshared(after.value, before.value), after.shape);
  if (!oldChildren || !newChildren || Array.isArray(before.value) !== isList) {
    return [{ op: 'replace', path, steps: after.steps, before: before.value, after: after.value }];
  }

  const [was, is] = [bySegment(before, oldChildren), bySegment(after, newChildren)];
  const removed = [...was]
    .filter(([segment]) => !is.has(segment))
    .map(([segment, { steps, value }]): Difference => ({
      op: 'remove',
      path: [...path, segment],
      steps,
      before: value,
    }));
  const changed = [...is].flatMap(([segment, child]) => {
    const old = was.get(segment);
    return old ? compare([...path, segment], old, child) : additions([...path, segment], child);
  });
  const order = isList && {
    before: sharedOrder(oldChildren, newChildren),
    after: sharedOrder(newChildren, oldChildren),
  };
  const reordered: Difference[] =
    order && !equal(order.before, order.after) ? [{ op: 'reorder', path, steps: after.steps, ...order }] : [];
  return [...reordered, ...removed, ...changed];
}

/** One difference for each changed field, added list item, removed subtree and reordered list. */
export function diff(before: Json, after: Json, shape: Shape): Difference[] {
  return compare([], { value: before, shape, steps: [] }, { value: after, shape, steps: [] });
}

/** The same for two versions of an object, without status and what the server writes in metadata. */
export function diffManifests(before: JsonObject, after: JsonObject, shape: Shape): Difference[] {
  return diff(manifestOf(before), manifestOf(after), shape);
}
