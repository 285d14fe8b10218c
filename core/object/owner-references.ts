import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, listAt, member, stringAt } from '#core/json/value.ts';
import { refOf } from './identity.ts';

// These are the owners of a whole object, for garbage collection. The owners of its fields are in core/fields.

export interface OwnerReference extends ObjectRef {
  uid: string;
  controller: boolean;
}

export function ownerReferencesOf(object: JsonObject | undefined): OwnerReference[] {
  return listAt(object, 'metadata', 'ownerReferences').map((owner) => ({
    apiVersion: stringAt(owner, 'apiVersion') ?? '',
    kind: stringAt(owner, 'kind') ?? '',
    namespace: refOf(object ?? {}).namespace,
    name: stringAt(owner, 'name') ?? '',
    uid: stringAt(owner, 'uid') ?? '',
    controller: member(owner, 'controller') === true,
  }));
}

export function ownerUids(object: JsonObject | undefined): string[] {
  return ownerReferencesOf(object).map(({ uid }) => uid);
}

export function controllerOf(object: JsonObject): Omit<OwnerReference, 'controller'> | undefined {
  const found = ownerReferencesOf(object).find(({ controller }) => controller);
  if (!found) return undefined;
  const { controller: _isController, ...named } = found;
  return named;
}
