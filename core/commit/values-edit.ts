import { valueAtSteps, withValueAtSteps } from '#core/json/pointer.ts';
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
import type { Inputs, ValuesLayer, ValuesPlace } from '#core/source/recipe.ts';
import { rewriteDocument } from '#core/yaml/rewrite.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { openFile } from './documents.ts';
import { combineEdits, editedInputs, type SourceEdit } from './source-edit.ts';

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

export const withAssignments = (values: JsonObject, assignments: Assignment[]): JsonObject =>
  assignments.reduce((result, { key, value }) => withValue(result, key, value), values);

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

/** Nothing if the text would have to be written anew. One with no values, before or after, keeps its comments. */
function rewritten(text: string, before: JsonObject, values: JsonObject): string | undefined {
  if (equal(values, {})) return text.replaceAll(/^(?![ \t]*(#|\r?$)).*\r?\n?/gm, '');
  if (!equal(before, {})) return rewriteDocument(text, 0, values);
  const kept = text.replace(/^\{\s*\}[ \t]*\r?\n?/m, '');
  const added = (kept === '' || kept.endsWith('\n') ? '' : '\n') + writeYaml(values);
  return kept + (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added);
}

async function editOfLayer(
  inputs: Inputs,
  place: ValuesPlace,
  before: JsonObject,
  values: JsonObject,
): Promise<SourceEdit | undefined> {
  if (place.in === 'release') return { files: [], values };
  if (place.in === 'file') {
    const file = await openFile(inputs, place.repository, place.file);
    const text = file && rewritten(file.value, before, values);
    return text === undefined ? undefined : file?.write(text)[0];
  }
  const held = valueAtSteps(inputs.reconciler, place.steps);
  const holding = (value: Json | undefined): SourceEdit | undefined =>
    value === undefined
      ? undefined
      : { files: [], reconciler: objectAt(withValueAtSteps(inputs.reconciler, place.steps, value)) };
  if (place.in === 'parameter') {
    const value = valueAtSteps(values, place.key);
    return holding(value === undefined || typeof value === 'object' ? 'null' : String(value));
  }
  if (place.in === 'text') return holding(rewritten(typeof held === 'string' ? held : '', before, values));
  // The field may hold more than its layer does: values that something else overrides.
  return holding(withAssignments(objectAt(held), assignmentsBetween(before, values)));
}

/** Nothing if one of the changed layers cannot be written. */
export async function editOfLayers(
  inputs: Inputs,
  before: ValuesLayer[],
  after: ValuesLayer[],
): Promise<SourceEdit | undefined> {
  let edit: SourceEdit = { files: [] };
  for (const [index, { place, values }] of after.entries()) {
    const old = before[index]?.values ?? {};
    if (!place || equal(values, old)) continue;
    const next = await editOfLayer(editedInputs(inputs, edit), place, old, values);
    if (!next) return undefined;
    edit = combineEdits(edit, next);
  }
  return edit;
}
