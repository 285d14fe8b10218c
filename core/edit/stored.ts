import type { Deviation, EditResult } from '#core/api/edit.ts';
import type { Shape } from '#core/api/schema.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { covers, difference, type FieldSet, intersection, setOf, touches } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath, type FieldPath, fieldsPath, isWithin, pathId } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import { listOf } from '#core/words.ts';
import { diffManifests, type Difference } from './diff.ts';
import { isChosenAnew, isUntyped, type Probe } from './probe.ts';
import { revert } from './revert.ts';
import { heldBy, typedFields } from './settle.ts';

/** Where an object is not what the dry run said it would be. */
const unforeseen = ({ outcome, shape }: Probe, stored: JsonObject): Difference[] =>
  diffManifests(outcome, stored, shape);

/** The same for the user, with a Secret's values hidden. */
export function deviationsOf(probe: Probe, stored: JsonObject): Deviation[] {
  const { live, outcome, shape } = probe;
  const [previewed, saved] = [maskSecret(outcome, live, stored), maskSecret(stored, live, outcome)];
  return unforeseen(probe, stored).map((change) => ({
    pointer: toPointer(change.steps),
    path: change.path,
    previewed: locate(previewed, shape, change.path)?.value,
    stored: locate(saved, shape, change.path)?.value,
    expected: isChosenAnew(probe, change),
  }));
}

export function deviationWarnings(
  deviations: Deviation[],
  cause = 'An admission webhook may act on real writes only.',
): string[] {
  const names = deviations.filter(({ expected }) => !expected).map(({ path }) => describePath(path));
  if (names.length === 0) return [];
  return [`What was stored differs from the preview at ${listOf(names)}. ${cause}`];
}

/** The server records a writer's claims before admission runs, so a value that a webhook replaced still bears ours. */
function bearsOurClaim({ manager, live, shape }: Probe, now: JsonObject, { op, path }: Difference): boolean {
  if (op === 'remove' || op === 'reorder' || !touches(heldBy(now, manager), path)) return false;
  const isChanged = !equal(locate(live, shape, path)?.value, locate(now, shape, path)?.value);
  return isChanged || !touches(heldBy(live, manager), path);
}

/** Whether the object has every planned change, whatever else has happened to it since. */
export function hasLanded(probe: Probe, now: JsonObject): boolean {
  const { live, outcome, shape } = probe;
  if (uidOf(now) !== uidOf(live) || resourceVersionOf(now) === resourceVersionOf(live)) return false;
  const missing = setOf(
    unforeseen(probe, now)
      .filter((change) => !isChosenAnew(probe, change))
      .map(({ path }) => path),
  );
  const isMissing = ({ path }: Difference): boolean => covers(missing, path) || touches(missing, path);
  return diffManifests(live, outcome, shape).every(
    (change) => isUntyped(probe, change.path) || !isMissing(change) || bearsOurClaim(probe, now, change),
  );
}

/** `now` without what others wrote since `ours`. A writer owns what it sets, and admission owns nothing. */
export function withoutLaterWrites(
  now: JsonObject,
  ours: JsonObject,
  shape: Shape,
  claims: FieldSet = allClaims(entriesOf(now)),
): JsonObject {
  return diffManifests(ours, now, shape)
    .filter(({ op, path }) => op === 'remove' || touches(claims, path))
    .reduce((rest, { path }) => revert(rest, manifestOf(ours), shape, path), now);
}

/** What a write whose reply was lost left, told from the object as it was read afterwards. */
export function asLanded(probe: Probe, now: JsonObject): JsonObject {
  const ours = intersection(typedFields(probe), heldBy(now, probe.manager));
  return withoutLaterWrites(now, probe.outcome, probe.shape, difference(allClaims(entriesOf(now)), ours));
}

/** What a webhook that skips dry runs added to the Pod template. Any further write might roll the Pods again. */
export function unseenRollout(probe: Probe, stored: JsonObject): FieldPath[] {
  return unforeseen(probe, stored)
    .map(({ path }) => path)
    .filter((path) => isWithin(path, fieldsPath('spec', 'template', 'metadata')) && isUntyped(probe, path));
}

/** A write previews again, so admission that changed since the user's review is no deviation to the server. */
export function comparedWithReview(result: EditResult, reviewed: EditResult): EditResult {
  const known = setOf((result.deviations ?? []).map(({ path }) => path));
  const shown = new Map(reviewed.changes.map((change) => [pathId(change.path), change]));
  const late = result.changes.flatMap(({ op, pointer, path, before, after }): Deviation[] => {
    const seen = shown.get(pathId(path));
    const previewed = seen ? seen.after : before;
    if (op === 'reorder' || equal(previewed, after) || covers(known, path) || touches(known, path)) return [];
    return [{ pointer, path, previewed, stored: after, expected: !!seen?.untyped }];
  });
  if (late.length === 0) return result;
  const warnings = [...deviationWarnings(late, 'The cluster changed after your review.'), ...result.warnings];
  return { ...result, warnings, deviations: [...(result.deviations ?? []), ...late] };
}
