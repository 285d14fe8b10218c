import { Failure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import type { FieldChange, TimelineEntry } from '#core/api/timeline.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, itemKeyOf } from '#core/fields/path.ts';
import { childrenOf, childShape } from '#core/fields/shape.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { equal, type Json, type JsonObject, listAt, member, objectAt, withValue } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { HIDDEN } from '#core/secrets/mask.ts';

type Value = Json | undefined;

/** Sets a field, or removes it and the maps and lists that this empties. A new item goes where `steps` say. */
function withField(parent: Value, shape: Shape, path: FieldPath, steps: string[], value: Value): Value {
  const [segment, ...rest] = path;
  if (segment === undefined) return value;
  const inner = (child: Value): Value =>
    withField(child, childShape(shape, segment), rest, steps.slice(1), value);

  const name = fieldNameOf(segment);
  if (name !== undefined) {
    const map = withValue(objectAt(parent), [name], inner(member(parent, name)));
    return Object.keys(map).length > 0 ? map : undefined;
  }
  const items = listAt(parent);
  const found = childrenOf(items, shape)?.find((child) => child.segment === segment);
  const item = found || value !== undefined ? inner(found?.value ?? itemKeyOf(segment)) : undefined;
  const place = Number(found?.step ?? steps[0]);
  const list = items.toSpliced(place, found ? 1 : 0, ...(item === undefined ? [] : [item]));
  return list.length > 0 ? list : undefined;
}

/** The list with the items that `keys` names in that order, and any other where it is. */
function inOrder(object: JsonObject, shape: Shape, path: FieldPath, keys: Json[]): Value {
  const list = locate(object, shape, path);
  const items = list && childrenOf(list.value, list.shape);
  const ranked = items?.map(({ segment, value }) => ({
    value,
    rank: keys.findIndex((key) => equal(key, itemKeyOf(segment) ?? value)),
  }));
  const sorted = ranked?.filter(({ rank }) => rank >= 0).toSorted((a, b) => a.rank - b.rank);
  return ranked?.map((item) => (item.rank < 0 ? item : (sorted?.shift() ?? item)).value);
}

function undone(object: JsonObject, shape: Shape, change: FieldChange): JsonObject {
  const { op, path, pointer, before, withheld } = change;
  const earlier = op === 'add' ? undefined : withheld ? HIDDEN : before;
  const value = op === 'reorder' ? inOrder(object, shape, path, listAt(before)) : earlier;
  return objectAt(withField(object, shape, path, fromPointer(pointer), value));
}

/** A removed item's position counts from the earlier list, so what was added has to go first. */
const UNDO_ORDER = ['add', 'replace', 'remove', 'reorder'];

/** The manifest before these entries, which are newest first. A value that was not kept reads `<hidden>`. */
export function manifestBefore(live: JsonObject, entries: TimelineEntry[], shape: Shape): JsonObject {
  if (entries.some(({ event }) => event === 'created' || event === 'deleted'))
    throw new Failure('not-found', 'This object was created after that, so it has no such version.');
  return entries
    .flatMap(({ changes }) => changes.toSorted((a, b) => UNDO_ORDER.indexOf(a.op) - UNDO_ORDER.indexOf(b.op)))
    .reduce((object, change) => undone(object, shape, change), manifestOf(live));
}
