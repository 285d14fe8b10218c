import type { JsonObject } from '#core/json/value.ts';
import { groupOf, refOf } from './identity.ts';

/** Other groups below k8s.io, such as gateway.networking.k8s.io, are installed as CRDs. */
const GROUPS = new Set(
  [
    'admissionregistration',
    'apiextensions',
    'apiregistration',
    'certificates',
    'coordination',
    'discovery',
    'events',
    'flowcontrol.apiserver',
    'networking',
    'node',
    'rbac.authorization',
    'resource',
    'scheduling',
    'storage',
  ].map((name) => `${name}.k8s.io`),
);

/** Whether the object is of a kind of Kubernetes itself. The group of a custom resource always has a dot. */
export function isBuiltIn(object: JsonObject): boolean {
  const group = groupOf(refOf(object).apiVersion);
  return !group.includes('.') || GROUPS.has(group);
}
