import { invalidAt } from '#core/api/invalid-at.ts';
import type { Shape } from '#core/api/schema.ts';
import { fieldSegment, type Segment } from '#core/fields/path.ts';
import { childrenOf, childShape } from '#core/fields/shape.ts';
import type { Steps } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject, listAt, member, objectAt } from '#core/json/value.ts';
import { MAX_DEPTH, TOO_DEEP } from '#core/yaml/limits.ts';

type Value = Json | undefined;

/** A list item has no key to set to null, so it is deleted as in kubectl: `{ name: 'a', $patch: 'delete' }`. */
const DIRECTIVE = '$patch';

function refuse(steps: Steps, cause: string): never {
  throw invalidAt(steps, `${steps.join('.') || 'The change'} ${cause}`);
}

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

function mergeMap(live: Value, partial: JsonObject, shape: Shape, steps: Steps): Value {
  if (member(partial, DIRECTIVE) !== undefined)
    refuse(steps, `has ${DIRECTIVE}, which can only be "delete", in an item of a list that has keys.`);
  const fields = new Map(Object.entries(objectAt(live)));
  for (const [key, part] of Object.entries(partial)) {
    const value = mergeAt(fields.get(key), part, childShape(shape, fieldSegment(key)), [...steps, key]);
    if (value === undefined) fields.delete(key);
    else fields.set(key, value);
  }
  // Deleting from a map that is not there must not create it.
  const onlyDeletes = fields.size === 0 && Object.keys(partial).length > 0;
  return live === undefined && onlyDeletes ? undefined : Object.fromEntries(fields);
}

function mergeList(live: Value, partial: Json[], shape: Shape, steps: Steps): Value {
  const existing = childrenOf(listAt(live), shape) ?? [];
  const items: Value[] = [...listAt(live)];
  const seen = new Set<Segment>();

  for (const { segment, value } of childrenOf(partial, shape) ?? []) {
    // The schemas of built-in kinds give a required key Go's zero value as its default, which names no item.
    const missing = shape.keys?.find(
      (key) => member(value, key) === undefined && !member(shape.keyDefaults, key),
    );
    if (missing) refuse(steps, `has an item without ${missing}, by which its items are matched.`);
    const [match, twin] = existing.filter((child) => child.segment === segment);
    if (seen.has(segment)) refuse(steps, 'has the same item twice in this change.');
    if (twin) refuse(steps, 'has two items with the same key in the cluster. Edit the manifest instead.');
    seen.add(segment);

    const index = match ? Number(match.step) : items.length;
    const isDeleted = shape.keys && member(value, DIRECTIVE) === 'delete';
    items[index] = isDeleted ? undefined : mergeAt(match?.value, value, shape.each ?? {}, [...steps, index]);
  }
  const merged = items.filter((item) => item !== undefined);
  return live === undefined && merged.length === 0 ? undefined : merged;
}

function mergeAt(live: Value, partial: Json, shape: Shape, steps: Steps): Value {
  if (partial === null) return undefined;
  if (isObject(partial)) return mergeMap(live, partial, shape, steps);
  if (!Array.isArray(partial)) return partial;
  if (shape.keys || shape.set) return mergeList(live, partial, shape, steps);
  if (partial.some((item) => member(item, DIRECTIVE) !== undefined))
    refuse(steps, `has no keys, so ${DIRECTIVE} cannot name an item. Give the whole list.`);
  return partial;
}

/**
 * A manifest with part of one merged in.
 * - A map merges key by key, and null deletes a key.
 * - Items of a keyed list or a set match by their keys or values, and new ones go last.
 * - Any other list is replaced.
 */
export function mergePartial(manifest: JsonObject, partial: JsonObject, shape: Shape): JsonObject {
  if (isDeeperThan(MAX_DEPTH, partial)) throw invalidAt([], TOO_DEEP);
  return objectAt(mergeMap(manifest, partial, shape, []));
}
