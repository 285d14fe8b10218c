import { type Steps, valueAtSteps, withValueAtSteps } from '#core/json/pointer.ts';
import {
  equal,
  isObject,
  type Json,
  type JsonObject,
  member,
  objectAt,
  withValue,
} from '#core/json/value.ts';
import { overlaid } from '#core/reconcilers/helm/values.ts';
import type { Inputs, ValuesLayer } from '#core/source/recipe.ts';
import { rewriteYaml } from '#core/yaml/rewrite.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { combineEdits, type SourceEdit } from './source-edit.ts';

// From the values that a chart is to get, to an edit of the places where its values are written.

/** Through maps only, since a list is replaced whole. With no value, the key is removed. */
export interface Assignment {
  key: string[];
  value: Json | undefined;
}

export const mergedValues = (layers: ValuesLayer[]): JsonObject =>
  layers.reduce((merged, { values }) => overlaid(merged, values), {});

export function assignmentsBetween(
  from: Json | undefined,
  to: Json | undefined,
  key: string[] = [],
): Assignment[] {
  if (equal(from, to)) return [];
  if (!isObject(from) || !isObject(to)) return [{ key, value: to }];
  return Object.keys({ ...from, ...to }).flatMap((name) =>
    assignmentsBetween(member(from, name), member(to, name), [...key, name]),
  );
}

/** Removes the key, and the maps that this leaves empty. */
function without(values: JsonObject, key: string[]): JsonObject {
  const [rest, parent] = [withValue(values, key, undefined), key.slice(0, -1)];
  return parent.length > 0 && equal(valueAtSteps(rest, parent), {}) ? without(rest, parent) : rest;
}

/** Each goes to `home`, unless a later layer has its key and would win. Nothing if that one cannot be edited. */
export function assigned(
  layers: ValuesLayer[],
  home: number,
  assignments: Assignment[],
): ValuesLayer[] | undefined {
  const result = [...layers];
  for (const { key, value } of assignments) {
    const index = Math.max(
      home,
      result.findLastIndex(({ values }) => valueAtSteps(values, key) !== undefined),
    );
    const layer = result[index];
    if (!layer?.place) return undefined;
    // To Helm, null removes what an earlier layer sets.
    const removal = valueAtSteps(mergedValues(result.slice(0, index)), key) === undefined ? undefined : null;
    const written = value === undefined ? removal : value;
    const values = written === undefined ? without(layer.values, key) : withValue(layer.values, key, written);
    result[index] = { ...layer, values };
  }
  return result;
}

/** A text with no values yet, such as one of comments alone, keeps what it has. */
function rewritten(text: string, before: JsonObject, values: JsonObject): string {
  if (Object.keys(before).length > 0) return rewriteYaml(text, values);
  const kept = text.replace(/^\{\s*\}[ \t]*\r?\n?/m, '');
  const added = (kept === '' || kept.endsWith('\n') ? '' : '\n') + writeYaml(values);
  return kept + (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added);
}

export async function editOfLayers(
  inputs: Inputs,
  before: ValuesLayer[],
  after: ValuesLayer[],
): Promise<SourceEdit> {
  let edit: SourceEdit = { files: [] };
  const inReconciler = (steps: Steps, value: Json): SourceEdit => ({
    files: [],
    reconciler: objectAt(withValueAtSteps(edit.reconciler ?? inputs.reconciler, steps, value)),
  });

  async function editOf({ place, values }: ValuesLayer, old: JsonObject): Promise<SourceEdit> {
    if (!place || equal(values, old)) return { files: [] };
    if (place.in === 'release') return { files: [], values };
    if (place.in === 'file') {
      const { repository, file: path } = place;
      const bytes = await inputs.filesOf(repository).read(path);
      const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
      return { files: [{ repository, path, before: text, after: rewritten(text, old, values) }] };
    }
    const held = valueAtSteps(inputs.reconciler, place.steps);
    if (place.in === 'parameter') {
      const value = valueAtSteps(values, place.key);
      return inReconciler(
        place.steps,
        value === undefined || typeof value === 'object' ? 'null' : String(value),
      );
    }
    if (place.in === 'text')
      return inReconciler(place.steps, rewritten(typeof held === 'string' ? held : '', old, values));
    // The field may hold more than its layer does: values that something else overrides.
    const changed = assignmentsBetween(old, values).reduce(
      (map, { key, value }) => withValue(map, key, value),
      objectAt(held),
    );
    return inReconciler(place.steps, changed);
  }

  for (const [index, layer] of after.entries())
    edit = combineEdits(edit, await editOf(layer, before[index]?.values ?? {}));
  return edit;
}
