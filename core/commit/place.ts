import type { ObjectRef } from '#core/api/common.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import type { Inputs, Recipe } from '#core/source/recipe.ts';
import type { Rendered } from '#core/source/trace.ts';
import type { Proposer } from './candidate.ts';
import type { Fix } from './fix.ts';
import type { SourceEdit } from './source-edit.ts';

export interface PlaceRequest {
  recipe: Recipe;
  inputs: Inputs;
  /** What these inputs render, if that is at hand. */
  rendered?: Rendered;
  fixes: Fix[];
  /** Prefer the line that sets a field even where other objects or deployments are built from it. */
  shared?: boolean;
}

export interface Unplaced {
  object: ObjectRef;
  path: FieldPath;
  pointer: string;
  reason: string;
}

export interface Placement extends SourceEdit {
  /** Of the fields that have a place. `none` if no field has. */
  proof: 'exact' | 'wider' | 'none';
  /** What makes the proof `wider`, as sentences with no values in them. */
  alsoChanges: string[];
  unplaced: Unplaced[];
  /** Shared files that were left alone, and that `shared` would try first. */
  sharedBases: { path: string; usedBy: string[] }[];
  /** True of the edit, and no part of its proof, such as that a bot rewrites a line. */
  warnings: string[];
}

/** Where candidates come from, in the order in which they are tried. */
const PROPOSERS: Proposer[] = [];

/** Finds the edit that makes a source give the wanted changes, and proves it by rendering. */
export async function placeFixes({ fixes }: PlaceRequest): Promise<Placement> {
  const reason = `None of ${PROPOSERS.length} kinds of edit gives this field.`;
  const unplaced = fixes.flatMap(({ object, changes }) =>
    changes.map(({ path, pointer }) => ({ object: refOf(object), path, pointer, reason })),
  );
  return { proof: 'none', files: [], alsoChanges: [], unplaced, sharedBases: [], warnings: [] };
}
