import { Failure } from '#core/api/failure.ts';
import { type Entry, entriesOf, writeEntry } from '#core/fields/entries.ts';
import { union } from '#core/fields/field-set.ts';
import { fromPointer, valueAtSteps } from '#core/json/pointer.ts';
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  member,
  objectAt,
  omit,
  stringAt,
} from '#core/json/value.ts';
import { annotationOf, groupOf, labelOf, refOf } from '#core/object/identity.ts';
import { FLUX_GROUP, FLUX_MANAGER } from './names.ts';

// Written apart from Kadastre's own reading of these rules, so that tests compare the two.

/** Flux reads its keys from a label or an annotation, in any case. */
export function says(object: JsonObject, key: 'reconcile' | 'ssa' | 'prune', value: string): boolean {
  const name = `${FLUX_GROUP}/${key}`;
  return [labelOf(object, name), annotationOf(object, name)].some((found) => found?.toLowerCase() === value);
}

export function isExempt(object: JsonObject): boolean {
  return says(object, 'reconcile', 'disabled') || says(object, 'ssa', 'ignore');
}

function isTakenOver({ manager, operation, subresource }: Entry): boolean {
  if (subresource) return false;
  if (manager.startsWith('kubectl')) return true;
  return (
    operation === 'Update' && ['before-first-apply', FLUX_MANAGER].some((name) => manager.startsWith(name))
  );
}

/** The managedFields once Flux has made kubectl's fields its own, or undefined if kubectl has none. */
export function afterTakeover(live: JsonObject): JsonObject[] | undefined {
  const entries = entriesOf(live);
  if (!entries.some(isTakenOver)) return undefined;
  const isMerged = (entry: Entry): boolean =>
    isTakenOver(entry) || (entry.manager === FLUX_MANAGER && !entry.subresource);
  const merged = entries.filter(isMerged);
  const flux: Entry = {
    manager: FLUX_MANAGER,
    operation: 'Apply',
    time: merged[0]?.time,
    apiVersion: refOf(live).apiVersion,
    fields: union(...merged.map(({ fields }) => fields)),
  };
  return [flux, ...entries.filter((entry) => !isMerged(entry))].map(writeEntry);
}

/** The manifest with the live value, or no value, at each path that the Kustomization's `spec.ignore` covers. */
export function sparingIgnored(
  manifest: JsonObject,
  live: JsonObject,
  kustomization: JsonObject,
): JsonObject {
  const spared = structuredClone(manifest);
  const pointers = listAt(kustomization, 'spec', 'ignore')
    .filter((rule) => targets(objectAt(rule, 'target'), manifest))
    .flatMap((rule) => listAt(rule, 'paths'))
    .filter((pointer) => typeof pointer === 'string');
  for (const steps of pointers.map(fromPointer)) {
    if (valueAtSteps(spared, steps) === undefined) continue;
    replaceChild(valueAtSteps(spared, steps.slice(0, -1)), steps.at(-1) ?? '', valueAtSteps(live, steps));
  }
  return spared;
}

function replaceChild(parent: Json | undefined, key: string, value: Json | undefined): void {
  if (Array.isArray(parent)) parent.splice(Number(key), 1, ...(value === undefined ? [] : [value]));
  else if (isObject(parent) && value !== undefined) parent[key] = value;
  else if (isObject(parent)) Reflect.deleteProperty(parent, key);
}

function targets(target: JsonObject, manifest: JsonObject): boolean {
  const { apiVersion, kind, namespace = '', name } = refOf(manifest);
  const identity = {
    group: groupOf(apiVersion),
    version: apiVersion.split('/').at(-1) ?? '',
    kind,
    namespace,
    name,
  };
  const selectors = ['labelSelector', 'annotationSelector'];
  return (
    Object.keys(omit(target, selectors)).every((key) =>
      new RegExp(`^(?:${stringAt(target, key) || '.*'})$`).test(stringAt(identity, key) ?? ''),
    ) &&
    selects(stringAt(target, 'labelSelector'), objectAt(manifest, 'metadata', 'labels')) &&
    selects(stringAt(target, 'annotationSelector'), objectAt(manifest, 'metadata', 'annotations'))
  );
}

function selects(selector: string | undefined, values: JsonObject): boolean {
  if (!selector) return true;
  return selector.split(',').every((term) => {
    const [, key, value] = /^\s*([\w./-]+)\s*==?\s*([\w.-]*)\s*$/.exec(term) ?? [];
    if (!key) throw new Failure('invalid', `The stand-in knows only key=value selectors, not "${selector}".`);
    return member(values, key) === value;
  });
}
