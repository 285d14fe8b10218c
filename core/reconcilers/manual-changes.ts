import type { Owner } from '#core/api/common.ts';
import type { ResumePreview } from '#core/api/pause.ts';
import { ownerOf } from '#core/fields/entries.ts';
import { has, leavesOf, pathsOf, setOf, union } from '#core/fields/field-set.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { describePath, fieldNameOf, type FieldPath, fieldsPath, pathId } from '#core/fields/path.ts';
import type { Shape } from '#core/fields/shape.ts';
import { toPointer } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { EDIT_MANAGER } from '#core/managers/names.ts';
import { LAST_APPLIED } from '#core/object/well-known.ts';
import type { Planned } from './forecast/forecaster.ts';
import { heldAtPause, heldNow, writersOf } from './held.ts';
import { pathOfPointer } from './pointers.ts';
import { SWITCHES } from './switch-table.ts';
import type { Scene } from './switches.ts';
import { TIES } from './ties.ts';

/** These hold whole manifests, defaults included, rather than a change. */
const CREATORS = new Set(['kubectl-create', 'kubectl-client-side-apply']);

/** A switch is shown as a pause. The rest, tools leave in passing, as "flux reconcile" does. */
const NOT_CHANGES = setOf([
  ...SWITCHES.map(({ field }) => pathOfPointer(field)),
  ...[
    LAST_APPLIED,
    'kubernetes.io/change-cause',
    ...TIES.flatMap(({ wakeAnnotation }) => wakeAnnotation ?? []),
  ].map((key) => fieldsPath('metadata', 'annotations', key)),
]);

export const isManual = (owner: Owner): boolean =>
  describeOwner(owner).person && !CREATORS.has(owner.manager);

export interface ManualClaim {
  path: FieldPath;
  from: Owner;
}

/** The innermost fields that people hold. Metadata is enough to tell. */
export const manualClaimsOf = (object: JsonObject): ManualClaim[] =>
  writersOf(object)
    .filter(isManual)
    .flatMap((entry) => leavesOf(entry.fields).map((path) => ({ path, from: ownerOf(entry) })))
    .filter(({ path }) => !has(NOT_CHANGES, path));

/** What people have set, and what the reconciler held at the pause that is gone now. */
export function manualChangesOf(
  { object, chain }: Scene,
  shape: Shape,
): { changes: (Planned & { manager: string })[]; caughtUp: ResumePreview['caughtUp'] } {
  const parents = chain.filter(({ depth }) => depth === 1);
  const applied = union(...parents.map((parent) => heldNow(object, parent).reconciler));
  const remembered = union(
    ...parents.flatMap((parent) => heldAtPause(object, parent).map(({ reconciler }) => reconciler)),
  );
  const pointerOf = (path: FieldPath): string => toPointer(stepsOf(object, shape, path));
  const claims = manualClaimsOf(object).filter(({ path }) => locate(object, shape, path));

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
  // A removal erases the claim. One that outlives its value is on a zero that is never stored: `paused: false`.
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
