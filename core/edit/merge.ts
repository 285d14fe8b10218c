import type { Overlap } from '#core/api/edit.ts';
import type { Shape } from '#core/api/schema.ts';
import { stepsOf } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, type Segment } from '#core/fields/path.ts';
import { type Child, childrenOf, childShape } from '#core/fields/shape.ts';
import { toPointer } from '#core/json/pointer.ts';
import { equal, isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { mergeLines } from '#core/text/merge-lines.ts';

type Value = Json | undefined;
type Items = Map<Segment, Child>;

/** Maps that the server omits when they are empty, so that losing the map only means losing its keys. */
const COLLECTIONS = new Set(['f:labels', 'f:annotations', 'f:data', 'f:binaryData']);

/** The fields of a value, or undefined if it cannot be merged field by field with one like `sample`. */
function itemsOf(value: Value, sample: Value, shape: Shape): Items | undefined {
  if (value === undefined) return new Map();
  const children = Array.isArray(value) === Array.isArray(sample) ? childrenOf(value, shape) : undefined;
  const items = new Map(children?.map((child) => [child.segment, child]));
  return items.size === children?.length ? items : undefined;
}

function sameOrder(a: Items, b: Items): boolean {
  const shared = (items: Items, others: Items): Segment[] =>
    [...items.keys()].filter((key) => others.has(key));
  return equal(shared(a, b), shared(b, a));
}

/** Undefined when both sides reordered the list, differently. */
function mergedOrder(base: Items, mine: Items, theirs: Items): Segment[] | undefined {
  if (sameOrder(base, mine)) return weave([...theirs.keys()], [...mine.keys()]);
  if (sameOrder(base, theirs) || sameOrder(mine, theirs)) return weave([...mine.keys()], [...theirs.keys()]);
  return undefined;
}

/**
 * Three-way merge, with list items matched by their keys and files merged by line. Where both sides
 * changed one field or line differently, the result has `mine` and the field is listed as an overlap.
 */
export function merge(
  base: JsonObject,
  mine: JsonObject,
  theirs: JsonObject,
  shape: Shape,
): { merged: JsonObject; overlaps: Overlap[] } {
  const overlaps: Overlap[] = [];

  function mergeAt(path: FieldPath, at: Shape, was: Value, my: Value, their: Value): Value {
    if (equal(was, their) || equal(my, their)) return my;
    if (equal(was, my)) return their;

    const sample = my ?? their;
    const isList = Array.isArray(sample);
    const removed = my === undefined || their === undefined;
    const [old, ours, others] = [was, my, their].map((value) => itemsOf(value, sample, at));
    if (old && ours && others && (!removed || isList || COLLECTIONS.has(path.at(-1) ?? ''))) {
      const order = isList ? mergedOrder(old, ours, others) : weave([...ours.keys()], [...others.keys()]);
      if (order) {
        const fields = order.flatMap((segment): [string, Json][] => {
          const [a, b, c] = [old, ours, others].map((items) => items.get(segment)?.value);
          const value = mergeAt([...path, segment], childShape(at, segment), a, b, c);
          return value === undefined ? [] : [[fieldNameOf(segment) ?? '', value]];
        });
        if (removed && fields.length === 0) return undefined;
        return isList ? fields.map(([, item]) => item) : Object.fromEntries(fields);
      }
    }
    const file = mergeLines(was, my, their);
    if (file?.clashes.length === 0) return file.mine;
    const pointer = toPointer(stepsOf(my === undefined ? theirs : mine, shape, path));
    overlaps.push({ pointer, path, mine: my, theirs: their, ...(file && { clashes: file.clashes }) });
    return file?.mine ?? my;
  }

  const merged = mergeAt([], shape, base, mine, theirs);
  return { merged: isObject(merged) ? merged : mine, overlaps };
}

/** The main order, with each segment that only the other has put before the one it precedes there. */
export function weave(main: Segment[], other: Segment[]): Segment[] {
  const known = new Set(main);
  const inserted = new Map<Segment, Segment[]>();
  let pending: Segment[] = [];
  for (const segment of other) {
    if (!known.has(segment)) {
      pending.push(segment);
      continue;
    }
    inserted.set(segment, pending);
    pending = [];
  }
  return [...main.flatMap((segment) => [...(inserted.get(segment) ?? []), segment]), ...pending];
}
