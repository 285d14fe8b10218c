import type { Shape } from '#core/api/schema.ts';
import { revert } from '#core/edit/revert.ts';
import { difference, has, leavesOf } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { type FieldPath, fieldNameOf, isItemKey } from '#core/fields/path.ts';
import { isObject, type Json, type JsonObject, member } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { parseQuantity } from '#core/object/quantity.ts';
import type { Claims } from '#core/reconcilers/claims.ts';
import { leavesIn } from './rendered.ts';

const QUANTITY_FIELDS = new Set(['limits', 'requests', 'hard', 'capacity', 'overhead', 'sizeLimit']);

const amountOf = (value: Json | undefined): string | undefined => parseQuantity(value)?.toPrecision(14);

/** Whether the cluster would store `set` as `stored`: it drops zero values, fills in defaults and rewrites quantities. */
function isStoredAs(set: Json, stored: Json | undefined, isQuantity: boolean): boolean {
  if (isObject(set))
    return Object.entries(set).every(([key, value]) =>
      isStoredAs(value, member(stored, key), isQuantity || QUANTITY_FIELDS.has(key)),
    );
  if (Array.isArray(set)) {
    const items = Array.isArray(stored) ? stored : [];
    return set.length === items.length && set.every((item, at) => isStoredAs(item, items[at], isQuantity));
  }
  if (set === null || set === stored) return true;
  if (stored === undefined) return !set;
  return isQuantity && amountOf(set) !== undefined && amountOf(set) === amountOf(stored);
}

const holdsQuantities = (path: FieldPath): boolean =>
  path.some((segment) => QUANTITY_FIELDS.has(fieldNameOf(segment) ?? ''));

/**
 * What an apply would make of the live manifest, where the cluster cannot be asked: the fields that the source sets
 * get its values, and those that only the reconciler holds and the source lacks go. Admission is not foreseen.
 */
export function estimateApply(
  live: JsonObject,
  source: JsonObject,
  shape: Shape,
  claims: Claims,
): JsonObject {
  const manifest = manifestOf(live);
  const changed = leavesIn(source, shape)
    .filter(
      ({ path, value }) => !isStoredAs(value, locate(manifest, shape, path)?.value, holdsQuantities(path)),
    )
    .map(({ path }) => path);
  const dropped = leavesOf(difference(claims.reconciler, claims.others))
    .map((path) => (isItemKey(path) ? path.slice(0, -1) : path))
    .filter((path) => !has(claims.others, path) && !locate(source, shape, path));
  return [...changed, ...dropped].reduce((draft, path) => revert(draft, source, shape, path), manifest);
}
