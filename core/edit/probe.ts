import type { Shape } from '#core/api/schema.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath } from '#core/fields/path.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import type { Difference } from './diff.ts';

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

/** Whether the user left this field as it was, or as absent as it was. */
export function isUntyped({ live, target, shape }: Probe, path: FieldPath): boolean {
  return equal(locate(live, shape, path)?.value, locate(target, shape, path)?.value);
}

/**
 * Whether a difference from the outcome is only another value for a field that the cluster set there too:
 * a node port, or a webhook's timestamp. No two requests agree on those.
 */
export function isChosenAnew(probe: Probe, { op, path, before }: Difference): boolean {
  return (
    op === 'replace' && isUntyped(probe, path) && !equal(before, locate(probe.live, probe.shape, path)?.value)
  );
}
