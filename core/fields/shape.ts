import type { Shape } from '#core/api/schema.ts';
import { isObject, type Json, member } from '#core/json/value.ts';
import { fieldNameOf, fieldSegment, keySegment, type Segment, valueSegment } from './path.ts';

export interface Child {
  segment: Segment;
  /** The key or position in the parent. */
  step: string | number;
  value: Json;
  shape: Shape;
}

export function childShape(shape: Shape, segment: Segment): Shape {
  const name = fieldNameOf(segment);
  const named = name !== undefined && shape.fields && Object.hasOwn(shape.fields, name);
  return (named ? shape.fields?.[name] : shape.each) ?? {};
}

function itemSegment(item: Json, { keys, keyDefaults }: Shape): Segment {
  if (!keys) return valueSegment(item);
  const key = keys.flatMap((name): [string, Json][] => {
    const value = member(item, name) ?? member(keyDefaults, name);
    return value === undefined ? [] : [[name, value]];
  });
  return keySegment(Object.fromEntries(key));
}

/**
 * The fields directly inside a value, in order, or undefined where the value is one field.
 * Items that repeat a key have the same segment; each is then one field, as is an item of a set.
 */
export function childrenOf(value: Json | undefined, shape: Shape): Child[] | undefined {
  if (isObject(value) && !shape.atomic) {
    return Object.entries(value).map(([step, child]) => {
      const segment = fieldSegment(step);
      return { segment, step, value: child, shape: childShape(shape, segment) };
    });
  }
  if (!Array.isArray(value) || !(shape.keys || shape.set)) return undefined;
  const items = value.map((item, step) => ({ segment: itemSegment(item, shape), step, value: item }));
  const counts = new Map<Segment, number>();
  for (const { segment } of items) counts.set(segment, (counts.get(segment) ?? 0) + 1);
  return items.map((item) => ({
    ...item,
    shape: shape.keys && counts.get(item.segment) === 1 ? (shape.each ?? {}) : { atomic: true },
  }));
}
