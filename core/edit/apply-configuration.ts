import type { Shape } from '#core/api/schema.ts';
import { type FieldSet, setOf, subset, union } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldSegment, type FieldPath, itemKeyOf } from '#core/fields/path.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { equal, isObject, type Json, type JsonObject, objectAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { diff, type Difference } from './diff.ts';

/** The part of a value that a set names, with the keys of the list items on the way. */
export function pick(value: Json, shape: Shape, fields: FieldSet): Json | undefined {
  const children = childrenOf(value, shape);
  if (!children || fields.children.size === 0) return value;
  const picked = children.flatMap((child): [string, Json][] => {
    const part = fields.children.has(child.segment)
      ? pick(child.value, child.shape, subset(fields, [child.segment]))
      : undefined;
    if (part === undefined) return [];
    return [[String(child.step), isObject(part) ? { ...itemKeyOf(child.segment), ...part } : part]];
  });
  if (picked.length === 0) return undefined;
  return Array.isArray(value) ? picked.map(([, item]) => item) : Object.fromEntries(picked);
}

/** An applied item lands at the end of its list, unless the item that should follow it is applied too. */
function anchors(target: JsonObject, shape: Shape, typed: Difference[]): FieldPath[] {
  return typed.flatMap(({ op, path, steps }) => {
    const position = steps.at(-1);
    if (op !== 'add' || typeof position !== 'number') return [];
    const list = locate(target, shape, path.slice(0, -1));
    const next = list && childrenOf(list.value, list.shape)?.[position + 1];
    if (!next) return [];
    const item = path.with(-1, next.segment);
    const keys = Object.keys(itemKeyOf(next.segment) ?? {});
    return keys.length > 0 ? keys.map((key) => [...item, fieldSegment(key)]) : [item];
  });
}

/** What to apply so that `fields` get the target's values. The `uid` stops it from creating the object. */
export function applyConfiguration(
  live: JsonObject,
  target: JsonObject,
  shape: Shape,
  fields: FieldSet,
  typed: Difference[],
): JsonObject {
  const sent = union(fields, setOf([['f:apiVersion'], ['f:kind'], ...anchors(target, shape, typed)]));
  const values = objectAt(pick(target, shape, sent));
  const { name, namespace } = refOf(live);
  const identity = { name, ...(namespace ? { namespace } : {}), uid: uidOf(live) };
  return { ...values, metadata: { ...objectAt(values, 'metadata'), ...identity } };
}

/** A typed removal or order that an apply's outcome lacks. A default that takes a deleted value's place is no miss. */
export function beyondApply(
  typed: Difference[],
  target: JsonObject,
  outcome: JsonObject,
  shape: Shape,
): Difference | undefined {
  const stays = ({ op, path, before }: Difference): boolean => {
    const left = op === 'remove' ? locate(outcome, shape, path)?.value : undefined;
    return left !== undefined && (typeof left === 'object' || equal(left, before));
  };
  return typed.find(stays) ?? diff(target, outcome, shape).find(({ op }) => op === 'reorder');
}
