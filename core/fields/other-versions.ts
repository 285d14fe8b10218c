import type { Shape } from '#core/api/schema.ts';
import type { JsonObject } from '#core/json/value.ts';
import { type Entry, entriesOf } from './entries.ts';
import { filter, isEmpty } from './field-set.ts';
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
