import type { JsonObject } from '#core/json/value.ts';
import type { Casualty } from '#core/lifecycle/cascade.ts';
import { annotationOf, describeRef, groupKindOf, refOf, uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import { listOf } from '#core/words.ts';
import { CRD, idOf, NAMESPACE } from './members.ts';
import { byApplyOrder } from './order.ts';
import { DEPENDS_ON, PHASE, referencesOf, WAVE } from './stages.ts';

const IN_EVERY_NAMESPACE = new Set(['ServiceAccount default', 'ConfigMap kube-root-ca.crt']);

export const isContainer = (object: JsonObject): boolean => [CRD, NAMESPACE].includes(groupKindOf(object));

/** Why a Namespace or CRD must stay: it holds something that is not among the objects that are `going`. */
export function holdsOutsiders(contents: Casualty[], going: ReadonlySet<string>): string | undefined {
  const objects = contents
    .filter(({ cause }) => cause === 'contained' || cause === 'defined')
    .map(({ object }) => object);
  const known = new Set([...going, ...objects.map(uidOf)]);
  const services = new Set(
    objects.filter(({ kind }) => kind === 'Service').map((service) => refOf(service).name),
  );
  // An object that has an owner stays or goes with that owner.
  const isDerived = (object: JsonObject): boolean =>
    (object.kind === 'Endpoints' && services.has(refOf(object).name)) ||
    ownerUids(object).some((uid) => known.has(uid));
  const held = objects
    .filter((object) => !going.has(uidOf(object)) && !isDerived(object))
    .map(refOf)
    .filter(({ kind, name }) => !IN_EVERY_NAMESPACE.has(`${kind} ${name}`));
  return held.length > 0 ? `It still holds ${listOf(held.map(describeRef), 1)}.` : undefined;
}

const phaseOf = (object: JsonObject): number => Number(annotationOf(object, PHASE) !== undefined);
const waveOf = (object: JsonObject): number => Number(annotationOf(object, WAVE)) || 0;

/** The reverse of the order of applying, read from live objects. An invalid annotation is ignored, as anyone may have edited it. */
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
