import type { Shape } from '#core/api/schema.ts';
import { fieldSegment } from '#core/fields/path.ts';
import { childShape } from '#core/fields/shape.ts';
import { type Steps, toPointer } from '#core/json/pointer.ts';
import {
  equal,
  isObject,
  type Json,
  type JsonObject,
  member,
  objectAt,
  withValue,
} from '#core/json/value.ts';
import { isEmptyCollection } from './fix.ts';
import { insertedByRank, keyOfItem, pairItems, type Ranked, sortedByRank } from './items.ts';
import type { Spell } from './spelling.ts';

// Both ways of writing down a change copy no value but the new ones. Any other may come from a variable or a Secret.

/** A value as it is rendered, and as it is to be. */
export interface Delta {
  rendered: Json | undefined;
  wanted: Json | undefined;
  shape: Shape;
}

export interface Manner {
  spell: Spell;
  /** Write a removal as a strategic merge patch does, in place of leaving the field out. */
  isMerge?: boolean;
}

const deltaAt = (delta: Delta, key: string): Delta => ({
  rendered: member(delta.rendered, key),
  wanted: member(delta.wanted, key),
  shape: childShape(delta.shape, fieldSegment(key)),
});

const keysOf = ({ rendered, wanted }: Delta): string[] => [
  ...new Set([...Object.keys(objectAt(rendered)), ...Object.keys(objectAt(wanted))]),
];

/**
 * Makes a change in what is written: a manifest, or a patch that has only some of the rendered fields and items.
 * What it cannot hold, such as one item of a list that has no keys and is written elsewhere, is left out.
 */
export function carry(written: Json | undefined, delta: Delta, manner: Manner): Json | undefined {
  const { rendered, wanted, shape } = delta;
  if (equal(rendered, wanted)) return written;
  if (wanted === undefined) return manner.isMerge ? null : undefined;
  let result: Json;
  if (isObject(rendered) && isObject(wanted)) {
    result = keysOf(delta).reduce(
      (map, key) => withValue(map, [key], carry(member(map, key), deltaAt(delta, key), manner)),
      objectAt(written),
    );
  } else if (Array.isArray(rendered) && Array.isArray(wanted)) {
    if (!Array.isArray(written) && !shape.keys) return written;
    result = carryItems(Array.isArray(written) ? written : [], rendered, wanted, shape, manner);
  } else return manner.spell(wanted, written, rendered);
  if (!isEmptyCollection(result) || isEmptyCollection(wanted)) return result;
  return isEmptyCollection(written) ? written : undefined;
}

function carryItems(written: Json[], rendered: Json[], wanted: Json[], shape: Shape, manner: Manner): Json[] {
  const sources = pairItems(rendered, wanted, shape);
  const changed = (item: Json, rank: number): Ranked => {
    const delta = { rendered: rendered[sources[rank] ?? -1], wanted: wanted[rank], shape: shape.each ?? {} };
    return { value: carry(item, delta, manner) ?? item, rank };
  };
  const positions = pairItems(rendered, written, shape);
  let items = written.flatMap((value, index): Ranked[] => {
    const position = positions[index];
    if (position === undefined) return [{ value }];
    return sources.includes(position) ? [changed(value, sources.indexOf(position))] : [];
  });

  const kept = sources.filter((position) => position !== undefined);
  if (kept.some((position, index) => position < (kept[index - 1] ?? 0))) items = sortedByRank(items);
  for (const [rank, item] of wanted.entries()) {
    const position = sources[rank];
    const isElsewhere = position !== undefined && !positions.includes(position);
    if (position === undefined || (isElsewhere && shape.keys && !equal(rendered[position], item)))
      items = insertedByRank(items, changed(keyOfItem(item, shape), rank));
  }
  const removed =
    manner.isMerge && shape.keys ? rendered.filter((_, position) => !kept.includes(position)) : [];
  return [
    ...items.map(({ value }) => value),
    ...removed.map((item) => ({ ...keyOfItem(item, shape), $patch: 'delete' })),
  ];
}

const operation = (op: string, steps: Steps, more?: JsonObject): JsonObject => ({
  op,
  path: toPointer(steps),
  ...more,
});

/** The change as a JSON patch. It tests each item that it finds by position, so that it fails if a base moves that item. */
export function operationsOf(delta: Delta, spell: Spell, steps: Steps = []): JsonObject[] {
  const { rendered, wanted, shape } = delta;
  if (equal(rendered, wanted)) return [];
  if (wanted === undefined) return [operation('remove', steps)];
  if (isObject(rendered) && isObject(wanted))
    return keysOf(delta).flatMap((key) => operationsOf(deltaAt(delta, key), spell, [...steps, key]));
  if (!Array.isArray(rendered) || !Array.isArray(wanted))
    return [operation(rendered === undefined ? 'add' : 'replace', steps, { value: spell(wanted) })];

  const testsOf = (item: Json, index: number): JsonObject[] =>
    typeof item === 'object'
      ? Object.entries(keyOfItem(item, shape)).map(([key, value]) =>
          operation('test', [...steps, index, key], { value }),
        )
      : [operation('test', [...steps, index], { value: item })];
  const sources = pairItems(rendered, wanted, shape);
  // From the last item to the first, so that a removal moves nothing that is still to be patched.
  const operations = [...rendered.entries()].toReversed().flatMap(([position, item]) => {
    const inner = { rendered: item, wanted: wanted[sources.indexOf(position)], shape: shape.each ?? {} };
    const inside = operationsOf(inner, spell, [...steps, position]);
    return inside.length > 0 ? [...testsOf(item, position), ...inside] : [];
  });
  const order: (number | undefined)[] = [...rendered.keys()].filter((position) => sources.includes(position));
  for (const [index, item] of wanted.entries()) {
    const position = sources[index];
    if (position === undefined) {
      operations.push(
        operation('add', [...steps, index === order.length ? '-' : index], { value: spell(item) }),
      );
    } else {
      const from = order.indexOf(position);
      order.splice(from, 1);
      if (from !== index)
        operations.push(
          ...testsOf(item, from),
          operation('move', [...steps, index], { from: toPointer([...steps, from]) }),
        );
    }
    order.splice(index, 0, position);
  }
  return operations;
}
