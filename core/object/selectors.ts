import type { ObjectRef } from '#core/api/common.ts';

function fieldIs(field: string, value: string): string {
  return `${field}=${value.replaceAll(/[\\,=]/g, '\\$&')}`;
}

/** The field selector for one object. */
export function nameSelector(name: string): string {
  return fieldIs('metadata.name', name);
}

/** The field selector for an object's events, without those of an earlier object of the same name. */
export function eventSelector({ apiVersion, kind, name }: ObjectRef, uid: string): string {
  // The kubelet writes a Node's name where its uid belongs.
  if (apiVersion === 'v1' && kind === 'Node') {
    return `involvedObject.kind=Node,${fieldIs('involvedObject.name', name)}`;
  }
  return fieldIs('involvedObject.uid', uid);
}
