import type { CommitChange, CommitTarget } from '#core/api/commit.ts';
import type { Drift } from '#core/api/source.ts';
import type { Comparison } from '#core/drift/drift.ts';
import { leavesIn } from '#core/drift/rendered.ts';
import { secretHider } from '#core/drift/shown.ts';
import { diffManifests } from '#core/edit/diff.ts';
import { revert } from '#core/edit/revert.ts';
import { covers, type FieldSet, has, setOf, touches, union } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { type FieldPath, isItemKey, isWithin, pathId } from '#core/fields/path.ts';
import type { StandingChange } from '#core/forecast/manual-changes.ts';
import { manualClaimsOf } from '#core/forecast/manual-claims.ts';
import { toPointer } from '#core/json/pointer.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { Claims } from '#core/reconcilers/claims.ts';
import { isSecret, maskSecret } from '#core/secrets/mask.ts';
import type { Fix, WantedChange } from './fix.ts';

/** The changes of one object that could be committed, as they may be shown, and the object that has them. */
export interface Offer {
  object: JsonObject;
  changes: CommitChange[];
}

const overlap = (a: FieldPath, b: FieldPath): boolean => isWithin(a, b) || isWithin(b, a);

export interface Evidence {
  /** From the source as it is now. */
  drift: Drift[];
  /** From the revision that was applied. What differs only from a later one is someone's commit, not a fix. */
  appliedDrift: Drift[];
  standing: StandingChange[];
  claims: Claims;
  /** The reconciler has gone on to a newer revision while it left this object alone. */
  isLeftBehind: boolean;
}

/** Without the defaults that the cluster put into a part that was added by hand. Nobody would write those. */
function withoutDefaults(
  { live, source, shape }: Comparison,
  added: FieldPath[],
  typed: FieldSet,
): JsonObject {
  if (added.length === 0) return live;
  return leavesIn(live, shape)
    .map(({ path }) => path)
    .filter(
      (path) =>
        added.some((part) => isWithin(path, part) && touches(typed, part)) &&
        !covers(typed, path) &&
        !isItemKey(path),
    )
    .reduce((object, path) => revert(object, source, shape, path), live);
}

/** What the live object has and its source lacks. The manual changes are chosen. */
export function standingOffer(comparison: Comparison, evidence: Evidence): Offer {
  const { drift, appliedDrift, standing, claims, isLeftBehind } = evidence;
  const typed = setOf(manualClaimsOf(comparison.live).map(({ path }) => path));

  function isManual({ path, live, reordered = false }: Drift): boolean {
    if (standing.some((each) => (each.op === 'reorder') === reordered && overlap(each.path, path)))
      return true;
    // A deletion, a new order or a claim that the reconciler shares looks like a commit that the object has yet to get.
    const hasOwner =
      live !== undefined && !reordered && touches(union(claims.reconciler, claims.others), path);
    return !isLeftBehind && (!hasOwner || touches(typed, path));
  }

  const differing = drift
    .filter(({ path }) => appliedDrift.some((each) => overlap(each.path, path)))
    .filter((each) => isManual(each) || each.reordered || !has(claims.reconciler, each.path));
  const added = differing.filter(({ source }) => source === undefined).map(({ path }) => path);
  const object = withoutDefaults(comparison, added, typed);
  const shown = maskSecret(object, comparison.source);
  const changes = differing.map((each): CommitChange => {
    const { path, pointer, source, live, reordered } = each;
    const after = reordered ? live : locate(shown, comparison.shape, path)?.value;
    const manual = isManual(each);
    return {
      id: pathId(path),
      ref: refOf(object),
      pointer,
      path,
      before: source,
      after,
      reordered,
      manual,
      chosen: manual,
    };
  });
  return { object, changes };
}

/** What an edit, which gives `edited`, changes and the source lacks. All of it is chosen. */
export function proposedOffer(
  { live, source, shape }: Omit<Comparison, 'outcome'>,
  edited: JsonObject,
  secretValues?: string[],
): Offer {
  const [was, is] = [secretHider(live, secretValues)(maskSecret(source, edited)), maskSecret(edited, live)];
  const changes = diffManifests(live, edited, shape)
    .filter(({ path }) => !equal(locate(source, shape, path)?.value, locate(edited, shape, path)?.value))
    .map(({ op, path, steps, ...order }): CommitChange => {
      const sides =
        op === 'reorder'
          ? { ...order, reordered: true }
          : { before: locate(was, shape, path)?.value, after: locate(is, shape, path)?.value };
      return {
        id: pathId(path),
        ref: refOf(live),
        pointer: toPointer(steps),
        path,
        ...sides,
        manual: true,
        chosen: true,
      };
    });
  return { object: edited, changes };
}

/** A deleted item's pointer may name the item that took its place, so nothing is taken to lie inside it. */
export const isAtField = ({ pointer, after, reordered }: CommitChange, field: string): boolean =>
  `${pointer}/`.startsWith(`${field}/`) ||
  (after !== undefined && !reordered && field.startsWith(`${pointer}/`));

export function withChoice(offer: Offer, { changes: ids, fields }: CommitTarget): Offer {
  if (!ids && !fields) return offer;
  const isChosen = (change: CommitChange): boolean =>
    (ids ?? []).includes(change.id) || (fields ?? []).some((field) => isAtField(change, field));
  return { ...offer, changes: offer.changes.map((change) => ({ ...change, chosen: isChosen(change) })) };
}

/** Nothing for a Secret's value, or a copy of one, which goes into no commit. */
export function wantedOf(
  change: CommitChange,
  { object, shape }: Omit<Fix, 'changes'>,
): WantedChange | undefined {
  const { path, pointer, after, reordered } = change;
  if (reordered) return { path, pointer, op: 'reorder' };
  const value = locate(object, shape, path)?.value;
  if ((isSecret(object) && path[0] === 'f:data') || !equal(value, after)) return undefined;
  return value === undefined ? { path, pointer, op: 'remove' } : { path, pointer, op: 'set', value };
}
