import type { JsonObject } from '#core/json/value.ts';
import type { Casualty } from '#core/lifecycle/cascade.ts';
import { describeRef, groupKindOf, refOf, uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import { CRD, NAMESPACE } from './members.ts';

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
  // What another object made is judged with that object.
  const isDerived = (object: JsonObject): boolean =>
    (object.kind === 'Endpoints' && services.has(refOf(object).name)) ||
    ownerUids(object).some((uid) => known.has(uid));
  const [first, ...more] = objects
    .filter((object) => !going.has(uidOf(object)) && !isDerived(object))
    .map(refOf)
    .filter(({ kind, name }) => !IN_EVERY_NAMESPACE.has(`${kind} ${name}`));
  return first && `It still holds ${describeRef(first)}${more.length > 0 ? ` and ${more.length} more` : ''}.`;
}
