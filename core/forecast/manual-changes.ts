import type { Change } from '#core/api/edit.ts';
import type { ResumePreview } from '#core/api/pause.ts';
import type { Shape } from '#core/api/schema.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { has, leavesOf, pathsOf, setOf, touches, union } from '#core/fields/field-set.ts';
import { reorderedLists } from '#core/fields/list-order.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { describePath, fieldNameOf, type FieldPath, pathId, shortPath } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import { claimsAtOwnPauses, claimsAtPause } from '#core/pause/dependents.ts';
import type { ReconciledObject } from '#core/pause/switches.ts';
import { claimsNow } from '#core/reconcilers/claims.ts';
import { type Planned, unknown } from '#core/reconcilers/forecaster.ts';
import { isKeyedByValue, manualClaimsOf, withoutItemNames } from './manual-claims.ts';

/** A change that is in the cluster. Nobody is known to have made a removal or a reorder. */
export type StandingChange = Planned & { manager: string };

/** What people have set, and what the reconciler held at the pause that is gone or in another order now. */
export function manualChangesOf(
  { object, chain, definitions }: ReconciledObject,
  shape: Shape,
): { changes: StandingChange[]; caughtUp: ResumePreview['caughtUp'] } {
  const parents = chain.filter(({ depth }) => depth === 1);
  const applied = union(...parents.map((parent) => claimsNow(object, parent).reconciler));
  const atPause =
    parents.length > 0
      ? parents.flatMap((parent) => claimsAtPause(object, parent))
      : claimsAtOwnPauses(object);
  const remembered = union(...atPause.map(({ reconciler }) => reconciler));
  const pointerOf = (path: FieldPath): string => toPointer(stepsOf(object, shape, path));
  const claims = manualClaimsOf(object, definitions).filter(({ path }) => locate(object, shape, path));

  const highestAbsent = (path: FieldPath): FieldPath[] => {
    const depth = stepsOf(object, shape, path).length;
    return depth < path.length ? [path.slice(0, depth + 1)] : [];
  };
  const change = (path: FieldPath, op: Planned['op'], pointer: string, manager: string): StandingChange => ({
    id: pathId(path),
    path,
    op,
    pointer,
    manager,
    takenFrom: [],
    standing: true,
  });
  // A removal erases the claim. A field that is absent but still claimed is a zero value, such as `paused: false`.
  const lost = pathsOf(remembered).filter((path) => !has(applied, path));
  const removals = pathsOf(setOf(lost.flatMap(highestAbsent))).map((path) => {
    const last = fieldNameOf(path.at(-1)) ?? describePath(path.slice(-1));
    // A removal leaves no trace of who made it.
    return change(path, 'remove', pointerOf(path) + toPointer([last]), '');
  });
  // Where a default took the place of a deleted field, nobody holds it.
  const held = allClaims(entriesOf(object));
  const defaulted = leavesOf(remembered).filter(
    (path) => !touches(held, path) && locate(object, shape, path),
  );
  const reordered = atPause.flatMap(({ reconciler, ordered }) =>
    ordered ? reorderedLists(reconciler, object) : [],
  );
  return {
    changes: [
      ...withoutItemNames(claims)
        .filter(({ path }) => !has(applied, path))
        .map(({ path, from }) => change(path, 'replace', pointerOf(path), from.manager)),
      ...removals,
      ...defaulted.map((path) => change(path, 'replace', pointerOf(path), '')),
      ...pathsOf(setOf(reordered)).map((path) => change(path, 'reorder', pointerOf(path), '')),
    ],
    caughtUp: claims
      .filter(({ path, from }) => from.manager === EDIT_MANAGER && has(applied, path))
      .map(({ path, from }) => ({ pointer: pointerOf(path), path, from })),
  };
}

/**
 * Port 80, changed to 8080, comes back beside it under the same name, which the cluster may refuse.
 * An edit's review tries that out. Afterwards the old item's values are gone, so the outcome is unknown.
 */
export function withClashes(changes: Change[]): Change[] {
  const items = changes.filter(({ path }) => isKeyedByValue(path));
  const returning = items.filter(({ op, forecast }) => op === 'remove' && forecast.verdict === 'reverted');
  const staying = items.filter(({ op, forecast }) => op !== 'remove' && forecast.verdict === 'stays');
  const listOf = ({ path }: Change): string => pathId(path.slice(0, -1));
  return changes.map((change) => {
    const rival = returning.includes(change) && staying.find((other) => listOf(other) === listOf(change));
    if (!rival) return change;
    const { by = 'Its reconciler' } = change.forecast;
    const reason = `${by} puts this back beside ${shortPath(rival.path)}. If the two clash, as by having one name, its whole apply fails.`;
    return { ...change, forecast: unknown(reason, change.forecast.by) };
  });
}
