import type { KindRef } from '#core/api/common.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { CRD, NAMESPACE } from './members.ts';

/** The gap leaves room for objects that `depends-on` moves to a later step. */
export const STEPS = { definitions: 0, classes: 1, objects: 2, webhooks: 100_000 } as const;

const DEFINITIONS = new Set([CRD, NAMESPACE, 'rbac.authorization.k8s.io/ClusterRole']);
/** Once registered, these fail requests until their backend is up. */
const INTERCEPTORS =
  /^(apiregistration\.k8s\.io\/|admissionregistration\.k8s\.io\/.*(Configuration|Binding)$)/;
const BEFORE_WORKLOADS = new Set([
  'ResourceQuota',
  'LimitRange',
  'ServiceAccount',
  'Role',
  'RoleBinding',
  'ClusterRoleBinding',
  'ConfigMap',
  'Secret',
  'Service',
]);

export function stepOf(kind: KindRef): number {
  if (DEFINITIONS.has(groupKindOf(kind))) return STEPS.definitions;
  if (INTERCEPTORS.test(groupKindOf(kind))) return STEPS.webhooks;
  return kind.kind.endsWith('Class') ? STEPS.classes : STEPS.objects;
}

const isWorkloadInput = ({ kind }: KindRef): boolean => BEFORE_WORKLOADS.has(kind);

export function byApplyOrder(a: KindRef, b: KindRef): number {
  return stepOf(a) - stepOf(b) || Number(isWorkloadInput(b)) - Number(isWorkloadInput(a));
}
