import type { Shape } from '#core/api/schema.ts';
import { fieldNameOf, type FieldPath, itemKeyOf } from '#core/fields/path.ts';
import { childrenOf, childShape } from '#core/fields/shape.ts';
import { type Json, type JsonObject, member, objectAt, withValue } from '#core/json/value.ts';
import { insertedByRank, pairItems, type Ranked, sortedByRank } from './items.ts';

/** One field that the source is to give otherwise. `pointer` only names it in the result. */
export type WantedChange = { path: FieldPath; pointer: string } & (
  | { op: 'set'; value: Json }
  | { op: 'remove' }
  /** The list's items take the order that they have in the fix's object. */
  | { op: 'reorder' }
);

/** The wanted changes of one object. */
export interface Fix {
  /** As it is live, or as a draft would leave it. It tells the order of lists, and so where a new item goes. */
  object: JsonObject;
  shape: Shape;
  changes: WantedChange[];
}

/** Renderers drop these maps when they are empty, whatever else the live object has in them. */
const DROPPED_WHEN_EMPTY = ['labels', 'annotations', 'data'];

const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

export const isEmptyCollection = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0;

function rankedBy(model: Json | undefined, items: Json[], shape: Shape): Ranked[] {
  const ranks = pairItems(listIn(model), items, shape);
  return items.map((value, index) => ({ value, rank: ranks[index] }));
}

/** What the source renders for an object once it has the change. The same, if it has it already. */
export function withChange(rendered: JsonObject, fix: Fix, change: WantedChange): JsonObject {
  /** `model` is the same part of the fix's object. */
  function changed(
    value: Json | undefined,
    model: Json | undefined,
    shape: Shape,
    path: FieldPath,
  ): Json | undefined {
    const [segment, ...rest] = path;
    if (value === undefined && change.op !== 'set') return undefined;
    if (segment === undefined) {
      if (change.op !== 'reorder') return change.op === 'set' ? (change.value ?? undefined) : undefined;
      return sortedByRank(rankedBy(model, listIn(value), shape)).map((item) => item.value);
    }

    const [name, inner] = [fieldNameOf(segment), childShape(shape, segment)];
    if (name !== undefined) {
      const before = member(value, name);
      const after = changed(before, member(model, name), inner, rest);
      const isEmptied = change.op === 'remove' && isEmptyCollection(after) && !isEmptyCollection(before);
      const isDropped = isEmptied && (member(model, name) === undefined || DROPPED_WHEN_EMPTY.includes(name));
      return withValue(objectAt(value), [name], isDropped ? undefined : after);
    }

    const positionIn = (list: Json | undefined): number =>
      childrenOf(listIn(list), shape)?.findIndex((child) => child.segment === segment) ?? -1;
    const [items, position, rank] = [listIn(value), positionIn(value), positionIn(model)];
    if (position < 0 && change.op !== 'set') return value;
    const item = changed(items[position] ?? itemKeyOf(segment), listIn(model)[rank], inner, rest);
    if (position >= 0) return item === undefined ? items.toSpliced(position, 1) : items.with(position, item);
    const added = { value: item ?? null, rank: rank < 0 ? undefined : rank };
    return insertedByRank(rankedBy(model, items, shape), added).map((each) => each.value);
  }
  return objectAt(changed(rendered, fix.object, fix.shape, change.path));
}
