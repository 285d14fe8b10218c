import type { Shape } from '#core/api/schema.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { covers, leavesOf, setOf, touches } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, fieldsPath } from '#core/fields/path.ts';
import { pathOfPointer } from '#core/fields/pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import { withoutAssigned } from '#core/object/assigned-fields.ts';
import { LAST_APPLIED, RESTARTED_AT } from '#core/object/well-known.ts';
import { RECORD_FIELDS } from '#core/pause/record.ts';
import { TOOLS } from '#core/reconcilers/tools.ts';
import { isSecret } from '#core/secrets/mask.ts';

type Test = (path: FieldPath) => boolean;

const MARKS = new Set([LAST_APPLIED, RESTARTED_AT, ...TOOLS.flatMap(({ marks = [] }) => marks)]);

const BOOKKEEPING = setOf([
  ...['generateName', 'ownerReferences', 'finalizers'].map((key) => fieldsPath('metadata', key)),
  ...RECORD_FIELDS.map(pathOfPointer),
]);

/** The key, if this is a label or an annotation. */
function metadataKeyOf(path: FieldPath): string | undefined {
  const [parent, map, key] = path.slice(-3).map(fieldNameOf);
  return parent === 'metadata' && (map === 'labels' || map === 'annotations') ? key : undefined;
}

const isMark: Test = (path) => MARKS.has(metadataKeyOf(path) ?? '');

/** Tests for a field that is made for one object by the cluster or a tool, and means nothing on another. */
export function generatedIn(versions: JsonObject[], shape: Shape): Test {
  const portable = versions.map(withoutAssigned);
  const isAssigned: Test = (path) => portable.every((version) => !locate(version, shape, path));
  return (path) => isMark(path) || covers(BOOKKEEPING, path) || isAssigned(path);
}

/**
 * Tests for a field that no manager holds, so that the API server filled it in. A label, an annotation or a whole
 * list item that nobody holds is a webhook's, such as a sidecar, and no default. Nothing can be told without
 * managedFields, from claims at another API version, or in a Secret, whose claims may be on `stringData`.
 */
export function defaultedIn(object: JsonObject): Test {
  const entries = entriesOf(object).filter(({ subresource }) => subresource !== 'status');
  if (entries.length === 0 || isSecret(object)) return () => false;
  if (entries.some(({ apiVersion }) => apiVersion !== object.apiVersion)) return () => false;
  const held = setOf(leavesOf(allClaims(entries)));
  const isUnheld: Test = (path) => !touches(held, path) && !covers(held, path);
  const isInUnheldItem: Test = (path) =>
    path.some((segment, index) => fieldNameOf(segment) === undefined && isUnheld(path.slice(0, index + 1)));
  return (path) => isUnheld(path) && !isInUnheldItem(path) && metadataKeyOf(path) === undefined;
}
