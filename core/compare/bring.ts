import type { Shape } from '#core/api/schema.ts';
import type { Segment } from '#core/fields/path.ts';
import { type Child, childrenOf } from '#core/fields/shape.ts';
import { type Json, type JsonObject, objectAt } from '#core/json/value.ts';

function joined(first: Json, second: Json, shape: Shape): Json {
  const [ours, theirs] = [childrenOf(first, shape), childrenOf(second, shape)];
  if (!ours || !theirs) return second;
  const children = new Map<Segment, Child>(ours.map((child) => [child.segment, child]));
  for (const child of theirs) {
    const twin = children.get(child.segment);
    children.set(
      child.segment,
      twin ? { ...child, value: joined(twin.value, child.value, child.shape) } : child,
    );
  }
  const all = [...children.values()];
  return Array.isArray(second)
    ? all.map(({ value }) => value)
    : Object.fromEntries(all.map(({ step, value }) => [step, value]));
}

/** Merges of different fields as one, since some fields are valid only together. */
export function joinMerges(merges: JsonObject[], shape: Shape): JsonObject {
  return objectAt(merges.reduce<Json>((all, merge) => joined(all, merge, shape), {}));
}
