import type { ObjectRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import type { Problem } from '#core/api/failure.ts';
import { equal, type JsonObject, stringAt, withValue } from '#core/json/value.ts';
import { describeRef, groupKindOf, groupOf, refOf } from '#core/object/identity.ts';
import { failureAt } from './files.ts';
import type { BundleDocument } from './read.ts';

export interface Member extends BundleDocument {
  id: string;
  ref: ObjectRef;
}

export const CRD = 'apiextensions.k8s.io/CustomResourceDefinition';
export const NAMESPACE = '/Namespace';

/** The same for every API version of an object. It is also how `depends-on` names one. */
export function idOf({ apiVersion, kind, namespace, name }: ObjectRef): string {
  return [groupOf(apiVersion), ...(namespace ? ['namespaces', namespace] : []), kind, name].join('/');
}

/** "group/Kind" of what a CRD defines. */
export function groupKindDefinedBy(manifest: JsonObject): string | undefined {
  if (groupKindOf(manifest) !== CRD) return undefined;
  return `${stringAt(manifest, 'spec', 'group')}/${stringAt(manifest, 'spec', 'names', 'kind')}`;
}

/** Gives each namespaced object a namespace and takes it from the others, and refuses two that differ under one name. */
export function membersOf(documents: BundleDocument[], served: Resource[], fallback: string): Member[] {
  const namespaced = new Map<string | undefined, boolean>([
    ...documents.map(
      ({ manifest }) =>
        [groupKindDefinedBy(manifest), stringAt(manifest, 'spec', 'scope') !== 'Cluster'] as const,
    ),
    ...served.map((resource) => [groupKindOf(resource), resource.namespaced] as const),
  ]);
  const members = new Map<string, Member>();
  const problems: Problem[] = [];
  for (const document of documents) {
    const isNamespaced = namespaced.get(groupKindOf(document.manifest)) ?? true;
    const namespace = isNamespaced ? refOf(document.manifest).namespace || fallback : undefined;
    const manifest = withValue(document.manifest, ['metadata', 'namespace'], namespace);
    const ref = refOf(manifest);
    const first = members.get(idOf(ref));
    if (!first) members.set(idOf(ref), { ...document, manifest, ref, id: idOf(ref) });
    else if (!equal(first.manifest, manifest))
      problems.push({
        ...document.source,
        message: `${describeRef(ref)} is also at ${first.source.file}:${first.source.line}, and the two differ.`,
      });
  }
  if (problems.length > 0) throw failureAt(problems);
  return [...members.values()];
}
