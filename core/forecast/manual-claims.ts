import type { Owner } from '#core/api/common.ts';
import { allClaims } from '#core/fields/claims.ts';
import { type Entry, ownerOf } from '#core/fields/entries.ts';
import { type FieldSet, has, leavesOf, pathsOf, setOf, touches } from '#core/fields/field-set.ts';
import { type FieldPath, fieldsPath, isItemKey, isWithin, itemKeyOf, itemsAlong } from '#core/fields/path.ts';
import { pathOfPointer } from '#core/fields/pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { CHANGE_CAUSE, LAST_APPLIED } from '#core/object/well-known.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { fieldsOf, type Switch } from '#core/reconcilers/switch.ts';
import { RECONCILER_TYPES, SWITCHES } from '#core/reconcilers/tools.ts';
import { RESTART_MARK } from '#core/fields/restart-mark.ts';

// Which of the claims in managedFields are someone's manual changes. Metadata is enough to tell.

export interface ManualClaim {
  path: FieldPath;
  from: Owner;
}

const ANNOTATIONS = fieldsPath('metadata', 'annotations');

/** What commands such as "flux reconcile" and "kubectl rollout restart" leave behind. */
const NOTES = [
  RESTART_MARK,
  ...[
    LAST_APPLIED,
    CHANGE_CAUSE,
    ...RECONCILER_TYPES.flatMap(({ wakeAnnotation }) => wakeAnnotation ?? []),
  ].map((key) => fieldsPath('metadata', 'annotations', key)),
];

/** `kubectl create` holds a whole manifest, defaults included, rather than a change. */
export const isManual = (owner: Owner): boolean =>
  describeOwner(owner).person && owner.manager !== 'kubectl-create';

/**
 * So does a client-side apply that made the object, which a deployer adopted later.
 * It brought the first annotation, and no program wrote before it.
 */
function madeTheObject({ manager, fields, time = '' }: Entry, programs: Entry[]): boolean {
  return (
    manager === 'kubectl-client-side-apply' &&
    has(fields, ANNOTATIONS) &&
    programs.every((program) => (program.time ?? '') > time)
  );
}

/** An item that a setting identifies, as its number does a port. To change that setting replaces the item. */
export function isKeyedByValue(path: FieldPath): boolean {
  const key = itemKeyOf(path.at(-1));
  return key !== undefined && !Object.hasOwn(key, 'name');
}

/** The innermost fields, except that an item keyed by a value, which no program has a part in, is one change. */
function changesIn(fields: FieldSet, ofPrograms: FieldSet): FieldPath[] {
  const isWhole = (item: FieldPath): boolean =>
    isKeyedByValue(item) && has(fields, item) && !touches(ofPrograms, item);
  return pathsOf(setOf(leavesOf(fields).map((path) => itemsAlong(path).find(isWhole) ?? path)));
}

/** Leaves out switches, which are shown as pauses. */
export function manualClaimsOf(object: JsonObject, switches: readonly Switch[] = SWITCHES): ManualClaim[] {
  const writers = writersOf(object);
  const programs = writers.filter((entry) => !describeOwner(entry).person);
  const ofPrograms = allClaims(programs);
  const notChanges = setOf([...NOTES, ...switches.flatMap(fieldsOf).map(pathOfPointer)]);
  return writers
    .filter((entry) => isManual(entry) && !madeTheObject(entry, programs))
    .flatMap((entry) => changesIn(entry.fields, ofPrograms).map((path) => ({ path, from: ownerOf(entry) })))
    .filter(({ path }) => !has(notChanges, path));
}

/** To set a field of a list item one must name the item, which is no change of its own. */
export function withoutItemNames(claims: ManualClaim[]): ManualClaim[] {
  const onlyNames = ({ path }: ManualClaim): boolean =>
    isItemKey(path) &&
    claims.some((other) => !isItemKey(other.path) && isWithin(other.path, path.slice(0, -1)));
  return claims.filter((claim) => !onlyNames(claim));
}
