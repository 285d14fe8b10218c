import type { Shape } from '#core/api/schema.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, itemKeyOf } from '#core/fields/path.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { equal, type Json, type JsonObject } from '#core/json/value.ts';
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

/** The value at a path, or all of them where list items repeat a key. */
function valuesAt(object: JsonObject, shape: Shape, path: FieldPath): Json | undefined {
  if (!itemKeyOf(path.at(-1))) return locate(object, shape, path)?.value;
  const list = locate(object, shape, path.slice(0, -1));
  const items = (list && childrenOf(list.value, list.shape)) ?? [];
  return items.filter(({ segment }) => segment === path.at(-1)).map(({ value }) => value);
}

/** Whether the user left this field as it was, or as absent as it was. */
export function isUntyped({ live, target, shape }: Probe, path: FieldPath): boolean {
  return equal(valuesAt(live, shape, path), valuesAt(target, shape, path));
}

/**
 * Whether a difference from the outcome is only another value for a field that the cluster set there too:
 * a node port, or a webhook's timestamp. No two requests agree on those.
 */
export function isChosenAnew(probe: Probe, { op, path }: Difference): boolean {
  const [was, becomes] = [probe.live, probe.outcome].map((object) => valuesAt(object, probe.shape, path));
  return op === 'replace' && isUntyped(probe, path) && !equal(was, becomes);
}
