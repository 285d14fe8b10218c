import type { KindRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import { groupOf } from './identity.ts';

/** Every name by which kubectl knows the kind. */
export function namesOfKind({ apiVersion, kind, plural, shortNames }: Resource): string[] {
  const group = groupOf(apiVersion);
  return [kind, plural, ...shortNames, ...(group ? [`${plural}.${group}`, `${kind}.${group}`] : [])];
}

/** The cluster's plural with the kind's capitals: "NetworkPolicies". */
export function pluralTitle({ kind, plural }: Pick<Resource, 'kind' | 'plural'>): string {
  let shared = 0;
  while (shared < kind.length && kind.charAt(shared).toLowerCase() === plural.charAt(shared)) shared++;
  // PodMetrics is served as "pods".
  return shared < kind.length - 2 ? kind : kind.slice(0, shared) + plural.slice(shared);
}

/** The kind, at whichever version the cluster prefers. */
export function findKind(resources: Resource[], { apiVersion, kind }: KindRef): Resource | undefined {
  return resources.find((each) => each.kind === kind && groupOf(each.apiVersion) === groupOf(apiVersion));
}

/** Those of the named kinds, such as "Deployment.apps" and "Pod", that are served, in the order of the names. */
export function kindsNamed(served: Resource[], names: readonly string[]): Resource[] {
  const byName = new Map(
    served.map((each) => [[each.kind, groupOf(each.apiVersion)].filter(Boolean).join('.'), each]),
  );
  return names.flatMap((name) => byName.get(name) ?? []);
}
