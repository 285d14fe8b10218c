import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';

export function refOf(object: JsonObject): ObjectRef {
  return {
    apiVersion: stringAt(object, 'apiVersion') ?? '',
    kind: stringAt(object, 'kind') ?? '',
    namespace: stringAt(object, 'metadata', 'namespace'),
    name: stringAt(object, 'metadata', 'name') ?? '',
  };
}

export function uidOf(object: JsonObject): string {
  return stringAt(object, 'metadata', 'uid') ?? '';
}

export function resourceVersionOf(object: JsonObject): string {
  return stringAt(object, 'metadata', 'resourceVersion') ?? '';
}

export function createdAtOf(object: JsonObject): string | undefined {
  return stringAt(object, 'metadata', 'creationTimestamp');
}

export function labelOf(object: JsonObject, key: string): string | undefined {
  return stringAt(object, 'metadata', 'labels', key);
}

export function annotationOf(object: JsonObject, key: string): string | undefined {
  return stringAt(object, 'metadata', 'annotations', key);
}

/** The API group, which is empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** "apps/Deployment", or "/Pod" in the core group. */
export const groupKind = ({ apiVersion, kind }: KindRef): string => `${groupOf(apiVersion)}/${kind}`;

export const groupKindOf = (object: JsonObject): string => groupKind(refOf(object));

/** The same for one object at each of its API versions, and for no other object. */
export const refId = (ref: ObjectRef): string => `${groupOf(ref.apiVersion)} ${describeRef(ref)}`;

/** "Deployment shop/checkout" */
export function describeRef({ kind, namespace, name }: ObjectRef): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** "Kustomization apps", where the namespace goes without saying. */
export function nameOf({ kind, name }: Pick<ObjectRef, 'kind' | 'name'>): string {
  return `${kind} ${name}`;
}
