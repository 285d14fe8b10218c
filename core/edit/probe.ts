import type { Shape } from '#core/fields/shape.ts';
import type { JsonObject } from '#core/json/value.ts';

/** An object, what the user wants it to be, and what the cluster's dry run made of that. */
export interface Probe {
  manager: string;
  shape: Shape;
  live: JsonObject;
  target: JsonObject;
  outcome: JsonObject;
}
