import type { Shape } from '#core/api/schema.ts';
import type { FieldPath } from '#core/fields/path.ts';
import type { Json, JsonObject } from '#core/json/value.ts';

/** One field that the source is to give otherwise. `pointer` only names it in the result. */
export type WantedChange = { path: FieldPath; pointer: string } & (
  | { op: 'set'; value: Json }
  | { op: 'remove' }
  /** The list's items take the order that they have in the fix's object. */
  | { op: 'reorder' }
);

/** The wanted changes of one object. */
export interface Fix {
  /** As it is live, or as a draft would leave it. It tells the order of lists, and so where a new item goes. */
  object: JsonObject;
  shape: Shape;
  changes: WantedChange[];
}
