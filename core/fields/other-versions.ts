import type { HeldElsewhere } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import type { JsonObject } from '#core/json/value.ts';
import { type Entry, entriesOf, ownerOf } from './entries.ts';
import { filter, isEmpty, leavesOf } from './field-set.ts';
import { locate } from './locate.ts';

/**
 * The entries of other API versions, cut down to the paths that this version lacks. The server converts an
 * object but not its entries, so a claim on v1's `spec.size` does not say that it is v2's `spec.scale.replicas`.
 */
export function claimsElsewhere(object: JsonObject, shape: Shape): Entry[] {
  return entriesOf(object)
    .filter(({ apiVersion }) => apiVersion !== object.apiVersion)
    .map((entry) => ({ ...entry, fields: filter(entry.fields, (path) => !locate(object, shape, path)) }))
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
