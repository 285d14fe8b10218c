import type { Steps } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject, member, omit } from '#core/json/value.ts';

function search(value: Json, steps: Steps): Steps[] {
  if (steps.at(-1) === 'spec' && Array.isArray(member(value, 'containers'))) return [steps];
  if (Array.isArray(value)) return value.flatMap((item, index) => search(item, [...steps, index]));
  return isObject(value)
    ? Object.entries(value).flatMap(([key, child]) => search(child, [...steps, key]))
    : [];
}

/** Where an object holds Pod specs. They are known by their form, so a custom kind needs no entry anywhere. */
export function podSpecsIn(object: JsonObject): Steps[] {
  // A ControllerRevision's `data` is a record of the past, which schedules nothing.
  return search(omit(object, ['metadata', 'status', 'data']), []);
}
