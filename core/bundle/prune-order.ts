import type { JsonObject } from '#core/json/value.ts';
import { annotationOf, refOf } from '#core/object/identity.ts';
import { isContainer } from './keep.ts';
import { idOf } from './members.ts';
import { byApplyOrder } from './order.ts';
import { DEPENDS_ON, PHASE, referencesOf, WAVE } from './stages.ts';

const phaseOf = (object: JsonObject): number => Number(annotationOf(object, PHASE) !== undefined);
const waveOf = (object: JsonObject): number => Number(annotationOf(object, WAVE)) || 0;

/** The reverse of the order of applying, read from live objects. Their annotations may since have been spoilt, so nothing is refused. */
export function inPruneOrder(objects: JsonObject[]): JsonObject[] {
  const sorted = objects.toSorted(
    (a, b) =>
      Number(isContainer(a)) - Number(isContainer(b)) ||
      phaseOf(b) - phaseOf(a) ||
      waveOf(b) - waveOf(a) ||
      byApplyOrder(refOf(b), refOf(a)),
  );
  const dependants = sorted.filter((object) => annotationOf(object, DEPENDS_ON));
  const seen = new Set<JsonObject>();
  function afterDependants(object: JsonObject): JsonObject[] {
    if (seen.has(object)) return [];
    seen.add(object);
    const id = idOf(refOf(object));
    return [...dependants.filter((each) => referencesOf(each).includes(id)).flatMap(afterDependants), object];
  }
  return sorted.flatMap(afterDependants);
}
