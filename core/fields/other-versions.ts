import type { HeldElsewhere } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import type { JsonObject } from '#core/json/value.ts';
import { type Entry, entriesOf, ownerOf } from './entries.ts';
import { filter, isEmpty, leavesOf, subset } from './field-set.ts';
import { locate } from './locate.ts';
import type { FieldPath } from './path.ts';
import { childrenOf } from './shape.ts';

/** Whether a claim names no field here, or is on the whole of a value that here is owned part by part. */
function isForeign(object: JsonObject, shape: Shape, { fields }: Entry, path: FieldPath): boolean {
  const found = locate(object, shape, path);
  if (!found) return true;
  return subset(fields, path).children.size === 0 && Boolean(childrenOf(found.value, found.shape)?.length);
}

/**
 * The entries of other API versions, cut down to the paths that this version lacks. The server converts an
 * object but not its entries, so a claim on v1's `spec.size` does not say that it is v2's `spec.scale.replicas`.
 */
export function claimsElsewhere(object: JsonObject, shape: Shape): Entry[] {
  return entriesOf(object)
    .filter(({ apiVersion }) => apiVersion !== object.apiVersion)
    .map((entry) => ({
      ...entry,
      fields: filter(entry.fields, (path) => isForeign(object, shape, entry, path)),
    }))
    .filter(({ fields }) => !isEmpty(fields));
}

export function heldElsewhere(object: JsonObject, shape: Shape): HeldElsewhere[] | undefined {
  const held = claimsElsewhere(object, shape).map((entry) => ({
    ...ownerOf(entry),
    apiVersion: entry.apiVersion,
    paths: leavesOf(entry.fields),
  }));
  return held.length > 0 ? held : undefined;
}

/** "v1" of "example.com/v1". */
export const versionOf = (apiVersion: string): string => apiVersion.slice(apiVersion.indexOf('/') + 1);
