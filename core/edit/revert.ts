import type { Shape } from '#core/api/schema.ts';
import { fieldNameOf, type FieldPath } from '#core/fields/path.ts';
import { type Child, childrenOf, childShape } from '#core/fields/shape.ts';
import { isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { weave } from './merge.ts';

type Value = Json | undefined;

function revertAt(draft: Value, base: Value, shape: Shape, path: FieldPath): Value {
  const [segment, ...rest] = path;
  const typed = childrenOf(draft, shape);
  if (segment === undefined || !typed) return base;
  const original = childrenOf(base, shape) ?? [];
  const isTarget = (child: Child): boolean => child.segment === segment;

  const inner = (children: Child[]): Value => children.find(isTarget)?.value;
  const restored =
    rest.length === 0
      ? original.filter(isTarget).map((child) => child.value)
      : [revertAt(inner(typed), inner(original), childShape(shape, segment), rest)];

  const order = typed.map((child) => child.segment);
  const present = new Set([...order, segment]);
  const baseOrder = original.map((child) => child.segment).filter((other) => present.has(other));
  const place = weave(order, baseOrder).indexOf(segment);
  const fields = typed
    .filter((child) => !isTarget(child))
    .map(({ step, value }): [string, Json] => [String(step), value]);
  fields.splice(
    place,
    0,
    ...restored.flatMap((value): [string, Json][] =>
      value === undefined ? [] : [[fieldNameOf(segment) ?? '', value]],
    ),
  );

  // A parent that existed only to hold the change goes with it.
  if (fields.length === 0 && base === undefined) return undefined;
  return Array.isArray(draft) ? fields.map(([, item]) => item) : Object.fromEntries(fields);
}

/** The draft with one field as `base` has it: changed back, put back in its place, or removed. */
export function revert(draft: JsonObject, base: JsonObject, shape: Shape, path: FieldPath): JsonObject {
  const reverted = revertAt(draft, base, shape, path);
  return isObject(reverted) ? reverted : base;
}
