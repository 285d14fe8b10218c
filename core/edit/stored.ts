import type { Deviation, EditResult } from '#core/api/edit.ts';
import type { Shape } from '#core/api/schema.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { covers, setOf, touches } from '#core/fields/field-set.ts';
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

/** Where an object is not what the dry run said it would be. */
const unforeseen = ({ outcome, shape }: Probe, stored: JsonObject): Difference[] =>
  diffManifests(outcome, stored, shape);

/** The same for the user, with a Secret's values hidden. */
export function deviationsOf(probe: Probe, stored: JsonObject): Deviation[] {
  const { live, outcome, shape } = probe;
  const [previewed, saved] = [maskSecret(outcome, live, stored), maskSecret(stored, live, outcome)];
  return unforeseen(probe, stored).map((difference) => ({
    pointer: toPointer(difference.steps),
    path: difference.path,
    previewed: locate(previewed, shape, difference.path)?.value,
    stored: locate(saved, shape, difference.path)?.value,
    expected: isChosenAnew(probe, difference),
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

/** Whether the object has every planned change, whatever else has happened to it since. */
export function hasLanded(probe: Probe, now: JsonObject): boolean {
  const { live, outcome, shape } = probe;
  if (uidOf(now) !== uidOf(live) || resourceVersionOf(now) === resourceVersionOf(live)) return false;
  const missing = setOf(
    unforeseen(probe, now)
      .filter((difference) => !isChosenAnew(probe, difference))
      .map(({ path }) => path),
  );
  return diffManifests(live, outcome, shape).every(
    ({ path }) => isUntyped(probe, path) || !(covers(missing, path) || touches(missing, path)),
  );
}

/** `now` without what others wrote since `ours`. A writer owns what it sets, and admission owns nothing. */
export function withoutLaterWrites(now: JsonObject, ours: JsonObject, shape: Shape): JsonObject {
  const claims = allClaims(entriesOf(now));
  return diffManifests(ours, now, shape)
    .filter(({ op, path }) => op === 'remove' || touches(claims, path))
    .reduce((rest, { path }) => revert(rest, manifestOf(ours), shape, path), now);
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
