import type { Shape } from '#core/api/schema.ts';
import { diff } from '#core/edit/diff.ts';
import { revert } from '#core/edit/revert.ts';
import { allClaims, claimsOn, grant, revoke } from '#core/fields/claims.ts';
import { type Entry, entriesOf, ownerId, writeEntry } from '#core/fields/entries.ts';
import { covers, filter, has, pathsOf, setOf, touches } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, fieldsPath, pathId } from '#core/fields/path.ts';
import { equal, type JsonObject, listAt, member, objectAt, stringAt, withValue } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { LAST_APPLIED } from '#core/object/well-known.ts';

/** kubectl's names over the years. Argo CD may apply client-side too, but it is not done with its objects. */
const CLIENT_SIDE_MANAGERS = ['kubectl-client-side-apply', 'kubectl', 'before-first-apply'];
const LAST_APPLIED_PATH = fieldsPath('metadata', 'annotations', LAST_APPLIED);

/** What a client-side `kubectl apply` holds, which a bundle inherits as `kubectl apply --server-side` does. */
export function clientSideClaims(live: JsonObject, except: FieldPath[]): Entry[] {
  const spared = setOf(except);
  return entriesOf(live)
    .filter(({ manager, operation }) => operation === 'Update' && CLIENT_SIDE_MANAGERS.includes(manager))
    .filter(({ apiVersion, fields }) => apiVersion === live.apiVersion && has(fields, LAST_APPLIED_PATH))
    .map((entry) => ({ ...entry, fields: filter(entry.fields, (path) => !covers(spared, path)) }));
}

/** The entries once these claims are the manager's, so that its next apply changes or drops their fields. */
export function handOver(entries: Entry[], claims: Entry[], manager: string): Entry[] {
  return claims.reduce(
    (rest, claim) =>
      grant(
        revoke(rest, (entry) => ownerId(entry) === ownerId(claim), claim.fields),
        [{ ...claim, manager, operation: 'Apply', subresource: undefined }],
      ),
    entries,
  );
}

export const withHandOver = (object: JsonObject, claims: Entry[], manager: string): JsonObject =>
  withValue(
    object,
    ['metadata', 'managedFields'],
    handOver(entriesOf(object), claims, manager).map(writeEntry),
  );

/** kubectl's copy of the manifest is no change to show, and holds the values that a diff hides. */
export function withoutLastApplied(object: JsonObject): JsonObject {
  const { [LAST_APPLIED]: _copy, ...rest } = objectAt(object, 'metadata', 'annotations');
  return withValue(object, ['metadata', 'annotations'], Object.keys(rest).length > 0 ? rest : undefined);
}

/** One list item under two keys: someone changed the key of the file's item, as from port 80 to 81. */
export interface Twins {
  live: FieldPath;
  wanted: FieldPath;
}

/** The fields that a refusal calls repeated, or missing as they are once a list has two items. Each is "spec.ports.name". */
export function collisionsIn(status: JsonObject): string[] {
  return listAt(status, 'details', 'causes')
    .filter((cause) => /^FieldValue(Duplicate|Required)$/.test(stringAt(cause, 'reason') ?? ''))
    .map((cause) => (stringAt(cause, 'field') ?? '').replaceAll(/\[\d+]/g, ''));
}

/** The items of the live object and of the file that have different keys, and the same value in a colliding field. */
export function twinsOf(live: JsonObject, manifest: JsonObject, shape: Shape, collisions: string[]): Twins[] {
  const items = diff(manifestOf(live), manifest, shape).filter(
    ({ steps }) => typeof steps.at(-1) === 'number',
  );
  return items.flatMap(({ op, path, before }) => {
    const list = `${path.flatMap((segment) => fieldNameOf(segment) ?? []).join('.')}.`;
    const fields = collisions.filter((each) => each.startsWith(list)).map((each) => each.slice(list.length));
    const twin = items.find(
      (other) =>
        other.op === 'add' &&
        pathId(other.path.slice(0, -1)) === pathId(path.slice(0, -1)) &&
        fields.some((field) => equal(member(before, field), member(other.after, field))),
    );
    return op === 'remove' && twin ? [{ live: path, wanted: twin.path }] : [];
  });
}

export const claimsOnTwins = (live: JsonObject, twins: Twins[]): Entry[] =>
  claimsOn(
    entriesOf(live),
    twins.map((each) => each.live),
  );

/**
 * What a forced apply makes of `live`, before defaults and admission. A dry run cannot hand claims over, so it is
 * asked about this in place of the apply: the file's values are set, and what only the manager holds and the file lacks goes.
 */
export function appliedTo(live: JsonObject, manifest: JsonObject, shape: Shape, manager: string): JsonObject {
  const isOurs = (entry: Entry): boolean => entry.manager === manager && entry.operation === 'Apply';
  const ours = allClaims(entriesOf(live).filter(isOurs));
  const theirs = allClaims(entriesOf(live).filter((entry) => !isOurs(entry)));
  const isHeld = (path: FieldPath): boolean => (fieldNameOf(path.at(-1)) ? touches : has)(theirs, path);
  const dropped = pathsOf(ours).filter((path) => !locate(manifest, shape, path) && !isHeld(path));
  const rest = dropped.reduce((object, path) => revert(object, {}, shape, path), manifestOf(live));
  return diff(rest, manifest, shape)
    .filter(({ op }) => op === 'add' || op === 'replace')
    .reduce((object, { path }) => revert(object, manifest, shape, path), rest);
}
