import type { Steps } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject, member, omit } from '#core/json/value.ts';

/** Under these keys a policy describes other objects' Pods. */
const PATTERNS = ['pattern', 'anyPattern', 'patchStrategicMerge'];

/** An operator that adds the containers itself takes a `podTemplate` with none. */
function isPodSpec(value: Json, steps: Steps): boolean {
  const [parent, key] = [steps.at(-2), steps.at(-1)];
  if (key === 'spec' && parent === 'podTemplate') return isObject(value);
  return (key === 'spec' || key === 'podSpec') && Array.isArray(member(value, 'containers'));
}

function search(value: Json, steps: Steps): Steps[] {
  if (isPodSpec(value, steps)) return [steps];
  if (Array.isArray(value)) return value.flatMap((item, index) => search(item, [...steps, index]));
  return isObject(value)
    ? Object.entries(omit(value, PATTERNS)).flatMap(([key, child]) => search(child, [...steps, key]))
    : [];
}

/** Where an object holds Pod specs. They are known by their form, so a custom kind needs no entry anywhere. */
export function podSpecsIn(object: JsonObject): Steps[] {
  // A ControllerRevision's `data` is a record of the past, which schedules nothing.
  return search(omit(object, ['metadata', 'status', 'data']), []);
}
