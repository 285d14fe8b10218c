import type { ResumePreview } from '#core/api/pause.ts';
import type { Shape } from '#core/api/schema.ts';
import { has, pathsOf, setOf, union } from '#core/fields/field-set.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { describePath, fieldNameOf, type FieldPath, pathId } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import { claimsAtPause } from '#core/pause/dependents.ts';
import type { ReconciledObject } from '#core/pause/switches.ts';
import { claimsNow } from '#core/reconcilers/claims.ts';
import type { Planned } from '#core/reconcilers/forecaster.ts';
import { manualClaimsOf } from './manual-claims.ts';

/** What people have set, and what the reconciler held at the pause that is gone now. */
export function manualChangesOf(
  { object, chain, definitions }: ReconciledObject,
  shape: Shape,
): { changes: (Planned & { manager: string })[]; caughtUp: ResumePreview['caughtUp'] } {
  const parents = chain.filter(({ depth }) => depth === 1);
  const applied = union(...parents.map((parent) => claimsNow(object, parent).reconciler));
  const remembered = union(
    ...parents.flatMap((parent) => claimsAtPause(object, parent).map(({ reconciler }) => reconciler)),
  );
  const pointerOf = (path: FieldPath): string => toPointer(stepsOf(object, shape, path));
  const claims = manualClaimsOf(object, definitions).filter(({ path }) => locate(object, shape, path));

  const highestAbsent = (path: FieldPath): FieldPath[] => {
    const depth = stepsOf(object, shape, path).length;
    return depth < path.length ? [path.slice(0, depth + 1)] : [];
  };
  const change = (
    path: FieldPath,
    op: Planned['op'],
    pointer: string,
    manager: string,
  ): Planned & { manager: string } => ({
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
  return {
    changes: [
      ...claims
        .filter(({ path }) => !has(applied, path))
        .map(({ path, from }) => change(path, 'replace', pointerOf(path), from.manager)),
      ...removals,
    ],
    caughtUp: claims
      .filter(({ path, from }) => from.manager === EDIT_MANAGER && has(applied, path))
      .map(({ path, from }) => ({ pointer: pointerOf(path), path, from })),
  };
}
