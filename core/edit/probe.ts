import type { Shape } from '#core/api/schema.ts';
import { fieldNameOf, type FieldPath } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';

/** An object, what the user wants it to be, and what the cluster's dry run made of that. */
export interface Probe {
  manager: string;
  shape: Shape;
  live: JsonObject;
  target: JsonObject;
  outcome: JsonObject;
}

const ALLOCATED = new Set(['clusterIP', 'clusterIPs', 'nodePort', 'healthCheckNodePort']);

/** A dry run allocates nothing, so it shows placeholders for a Service's new ports and addresses. */
export function isAssignedOnSave(object: JsonObject, path: FieldPath): boolean {
  return (
    object.apiVersion === 'v1' && object.kind === 'Service' && ALLOCATED.has(fieldNameOf(path.at(-1)) ?? '')
  );
}
