import type { Steps } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { Inputs, Origins, Recipe } from '#core/source/recipe.ts';
import type { Fix, WantedChange } from './fix.ts';
import type { SourceEdit } from './source-edit.ts';

/** One change that needs a place, in a source that has the edits of the changes before it. */
export interface Task {
  recipe: Recipe;
  inputs: Inputs;
  /** Why the reconciler's own spec cannot be edited, if it cannot. */
  reconcilerObstacle?: string;
  /** All that these inputs render. */
  objects: JsonObject[];
  fix: Fix;
  change: WantedChange;
  /** The fix's object among `objects`. */
  rendered: JsonObject;
  /** `rendered` with the change. */
  wanted: JsonObject;
  /** Where the field is in `wanted` or, if it is removed, in `rendered`. */
  steps: Steps;
  /** Of `rendered`. The first call may cost a render. */
  origins: () => Promise<Origins>;
}

/** A guess, which a render then judges. Or an obstacle: the reason to give if no edit does it. */
export type Candidate = SourceEdit | { obstacle: string };

/** Yields candidates in the order in which a careful person would try them. It is stopped at the first that is exact. */
export type Proposer = (task: Task) => AsyncIterable<Candidate>;
