import type { KindRef } from '#core/api/common.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, refOf } from '#core/object/identity.ts';
import { CRD, idOf, NAMESPACE } from './members.ts';

/** The gap leaves room for objects that `depends-on` moves to a later step. */
export const STEPS = { definitions: 0, classes: 1, objects: 2, webhooks: 100_000 } as const;

const DEFINITIONS = new Set([CRD, NAMESPACE, 'rbac.authorization.k8s.io/ClusterRole']);
/** Once registered, these fail requests until their backend is up. */
const INTERCEPTORS =
  /^(apiregistration\.k8s\.io\/|admissionregistration\.k8s\.io\/.*(Configuration|Binding)$)/;
/** Within a stage, each tier is stored before the next is sent. Any other kind comes last. */
const TIERS = [
  ['ResourceQuota', 'LimitRange', 'ServiceAccount', 'Role'],
  ['RoleBinding', 'ClusterRoleBinding', 'ConfigMap', 'Secret', 'Service'],
];
const RBAC = 'rbac.authorization.k8s.io';

export function stepOf(kind: KindRef): number {
  if (DEFINITIONS.has(groupKindOf(kind))) return STEPS.definitions;
  if (INTERCEPTORS.test(groupKindOf(kind))) return STEPS.webhooks;
  return kind.kind.endsWith('Class') ? STEPS.classes : STEPS.objects;
}

export function tierOf({ kind }: KindRef): number {
  const tier = TIERS.findIndex((kinds) => kinds.includes(kind));
  return tier < 0 ? TIERS.length : tier;
}

export function byApplyOrder(a: KindRef, b: KindRef): number {
  return stepOf(a) - stepOf(b) || tierOf(a) - tierOf(b);
}

/**
 * The id of the object without which this one is lost. Only a cluster's admin may bind a role that does not exist,
 * and the token of a ServiceAccount that does not exist is deleted.
 */
export function referentOf(manifest: JsonObject): string | undefined {
  const { namespace } = refOf(manifest);
  const account = annotationOf(manifest, 'kubernetes.io/service-account.name');
  if (groupKindOf(manifest) === '/Secret' && account)
    return idOf({ apiVersion: 'v1', kind: 'ServiceAccount', namespace, name: account });
  const [kind, name] = ['kind', 'name'].map((key) => stringAt(manifest, 'roleRef', key));
  if (!groupKindOf(manifest).startsWith(`${RBAC}/`) || !kind || !name) return undefined;
  return idOf({ apiVersion: `${RBAC}/v1`, kind, name, namespace: kind === 'Role' ? namespace : undefined });
}
