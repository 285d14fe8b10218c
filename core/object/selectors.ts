import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, listAt, objectAt, stringAt } from '#core/json/value.ts';

function fieldIs(field: string, value: string): string {
  return `${field}=${value.replaceAll(/[\\,=]/g, '\\$&')}`;
}

/** The field selector for one object. */
export function nameSelector(name: string): string {
  return fieldIs('metadata.name', name);
}

/** The field selector for the Pods on a Node that have not ended. */
export function runningOnSelector(node: string): string {
  return `${fieldIs('spec.nodeName', node)},status.phase!=Succeeded,status.phase!=Failed`;
}

/** The field selector for an object's events, without those of an earlier object of the same name. */
export function eventSelector({ apiVersion, kind, name }: ObjectRef, uid: string): string {
  // The kubelet writes a Node's name where its uid belongs.
  if (apiVersion === 'v1' && kind === 'Node') {
    return `involvedObject.kind=Node,${fieldIs('involvedObject.name', name)}`;
  }
  return fieldIs('involvedObject.uid', uid);
}

/** A LabelSelector as a list request takes it. */
export function labelSelectorText(selector: JsonObject): string {
  const labels = Object.keys(objectAt(selector, 'matchLabels')).map(
    (key) => `${key}=${stringAt(selector, 'matchLabels', key)}`,
  );
  const expressions = listAt(selector, 'matchExpressions').map((expression) => {
    const key = stringAt(expression, 'key') ?? '';
    const operator = stringAt(expression, 'operator') ?? '';
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    const values = listAt(expression, 'values').map((value) => stringAt(value));
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return [...labels, ...expressions].join(',');
}
