import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';

function sourceOf(kustomization: JsonObject): string {
  const [kind, name, namespace] = ['kind', 'name', 'namespace'].map((key) =>
    stringAt(kustomization, 'spec', 'sourceRef', key),
  );
  return `${kind} ${namespace || refOf(kustomization).namespace}/${name}`;
}

/** A `readyExpr` takes the place of Flux's own checks. */
function waitsFor(dependant: JsonObject, dependency: JsonObject): boolean {
  const { namespace, name } = refOf(dependency);
  return listAt(dependant, 'spec', 'dependsOn').some(
    (each) =>
      stringAt(each, 'name') === name &&
      (stringAt(each, 'namespace') || refOf(dependant).namespace) === namespace &&
      !stringAt(each, 'readyExpr'),
  );
}

/**
 * The Kustomizations that stall at the next commit while this one is suspended. One with the same source
 * waits until this one has applied that commit. It is then not ready, which stalls all that depend on it.
 */
export async function stalledBy(suspended: JsonObject, lookup: Lookup): Promise<ObjectRef[]> {
  const all = await lookup.list(refOf(suspended), {});
  const stalled = new Set(
    all.filter((each) => waitsFor(each, suspended) && sourceOf(each) === sourceOf(suspended)),
  );
  for (const dependency of stalled) for (const each of all) if (waitsFor(each, dependency)) stalled.add(each);
  return [...stalled].map(refOf);
}
