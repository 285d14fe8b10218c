import { isFailure } from '#core/api/failure.ts';
import type { Fix, WantedChange } from '#core/commit/fix.ts';
import { type Placement, placeFixes } from '#core/commit/place.ts';
import { combineEdits, editedInputs, type FileEdit } from '#core/commit/source-edit.ts';
import { renderedAs } from '#core/drift/rendered.ts';
import { diffManifests } from '#core/edit/diff.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import type { Build } from '#server/operations/source/build.ts';
import {
  MOST_RECONCILERS,
  type ReconcilerSource,
  shapeOfReconciler,
  sourceOfReconciler,
} from '#server/operations/source/find.ts';

// An edit of a reconciler's own spec is a wanted change of that reconciler, which is placed in its source in turn.

export interface Following {
  /** Builds a source at the commit that the edit is made on. */
  build(source: ReconcilerSource): Promise<Build>;
  shared?: boolean;
  /** What was placed for other sources, whose files this one may edit too. */
  earlier?: FileEdit[];
}

/** Its `files` are edits of the texts that `earlier` left. */
export interface Followed extends Omit<Placement, 'reconciler'> {
  /** The build that was given, and those of the reconcilers above it that the edit went into. */
  builds: Build[];
}

/** The edit of the reconciler's source that gives `edited`, or why there is none. */
async function placeAbove(
  source: ReconcilerSource,
  edited: JsonObject,
  following: Following,
  depth: number,
): Promise<Followed | string> {
  const { object, ref } = source.parent;
  const above = depth < MOST_RECONCILERS ? await sourceOfReconciler(source) : undefined;
  const build = above && (await following.build(above));
  const rendered = build && renderedAs(build.objects, object);
  if (!build || !rendered)
    return `${nameOf(ref)} is in no source that Kadastre can read, so change it where you keep it.`;

  const shape = await shapeOfReconciler(source);
  const differences = diffManifests(object, edited, shape);
  // The proof was made with the live reconciler, and a list is written whole.
  const drifted = differences.find(
    ({ path }) => !equal(locate(object, shape, path)?.value, locate(rendered, shape, path)?.value),
  );
  if (drifted)
    return `${describePath(drifted.path)} of ${nameOf(ref)} is not as its source has it. Commit or undo that difference first.`;

  const changes = differences.map(({ op, path, steps, after }): WantedChange => {
    const field = { path, pointer: toPointer(steps) };
    return op === 'remove' || op === 'reorder'
      ? { ...field, op }
      : { ...field, op: 'set', value: after ?? null };
  });
  const placed = await placeFollowing(build, [{ object: edited, shape, changes }], following, depth + 1);
  const [unplaced] = placed.unplaced;
  return unplaced
    ? `${describePath(unplaced.path)} of ${nameOf(ref)} has no place in its source. ${unplaced.reason}`
    : placed;
}

/** Places and proves the fixes in a build's source and, where that edits the reconciler, in the sources above it. */
export async function placeFollowing(
  build: Build,
  fixes: Fix[],
  following: Following,
  depth = 1,
): Promise<Followed> {
  const { shared, earlier = [] } = following;
  const { source } = build;
  const request = {
    recipe: source.recipe,
    inputs: editedInputs(build.inputs, { files: earlier }),
    rendered: earlier.length === 0 ? build : undefined,
    fixes,
    shared,
  };
  const { reconciler, ...own } = await placeFixes(request);
  if (!reconciler) return { ...own, builds: [build] };

  const soFar = combineEdits({ files: earlier }, own).files;
  const above = await placeAbove(source, reconciler, { ...following, earlier: soFar }, depth).catch(
    (error: unknown) => {
      if (!isFailure(error) || error.code === 'credentials') throw error;
      return `The source of ${nameOf(source.parent.ref)} was not read. ${error.message}`;
    },
  );
  if (typeof above === 'string') {
    const without = await placeFixes({ ...request, reconcilerObstacle: above });
    return {
      ...without,
      warnings: [...without.warnings, ...(without.values ? [above] : [])],
      builds: [build],
    };
  }
  return {
    ...combineEdits(own, above),
    proof: own.proof === 'exact' ? above.proof : own.proof,
    alsoChanges: [...own.alsoChanges, ...above.alsoChanges],
    unplaced: own.unplaced,
    sharedBases: [...own.sharedBases, ...above.sharedBases],
    warnings: [...own.warnings, ...above.warnings],
    builds: [build, ...above.builds],
  };
}
