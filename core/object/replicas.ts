import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { groupOf } from './identity.ts';

/** Where every built-in kind with a scale subresource has its replicas. */
export const REPLICAS = ['spec', 'replicas'];

/** The definition that a kind has if it is a custom one, whose group must have a dot. */
export function definitionOf({ apiVersion }: KindRef, plural: string): ObjectRef | undefined {
  const group = groupOf(apiVersion);
  if (!group.includes('.')) return undefined;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    name: `${plural}.${group}`,
  };
}

/** The keys of the field that a kind's scale subresource sets, by its definition if it has one. */
export function replicasFieldBy(definition: JsonObject | undefined, { apiVersion }: KindRef): string[] {
  const version = listAt(definition, 'spec', 'versions').find((each) =>
    apiVersion.endsWith(`/${stringAt(each, 'name')}`),
  );
  return stringAt(version, 'subresources', 'scale', 'specReplicasPath')?.split('.').slice(1) ?? REPLICAS;
}
