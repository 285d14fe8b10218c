import type { Change } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import { merge } from '#core/edit/merge.ts';
import { revert } from '#core/edit/revert.ts';
import { weave } from '#core/edit/weave.ts';
import { locate } from '#core/fields/locate.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { childrenOf, type Shape } from '#core/fields/shape.ts';
import { type Steps, valueAtSteps } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { readYaml } from '#core/yaml/read.ts';
import { rewriteYaml } from '#core/yaml/rewrite.ts';
import type { Draft } from './draft.ts';

/** Whose value stands at a field that the draft and someone else both changed. */
export interface Choice {
  path: FieldPath;
  side: 'mine' | 'theirs';
}

function readObject(text: string): JsonObject {
  const value = readYaml(text);
  if (!isObject(value)) throw new Failure('invalid', 'The text is not a Kubernetes object.');
  return value;
}

/** Puts a list back in the order of `original`, and keeps every other change to its items. */
function restoreOrder(object: JsonObject, original: JsonObject, shape: Shape, path: FieldPath): JsonObject {
  const [list, was] = [locate(object, shape, path), locate(original, shape, path)];
  const items = list && childrenOf(list.value, list.shape);
  if (!list || !items || !was) return revert(object, original, shape, path);
  const segments = items.map(({ segment }) => segment);
  const kept = (childrenOf(was.value, was.shape) ?? []).map(({ segment }) => segment);
  const order = weave(kept, segments);
  const sorted = items.toSorted((a, b) => order.indexOf(a.segment) - order.indexOf(b.segment));
  return withValueAt(
    object,
    list.steps,
    sorted.map(({ value }) => value),
  ) as JsonObject;
}

function withValueAt(root: Json, [step, ...rest]: Steps, value: Json): Json {
  if (step === undefined) return value;
  const child = withValueAt(valueAtSteps(root, [step]) ?? null, rest, value);
  return Array.isArray(root) ? root.with(Number(step), child) : { ...(root as JsonObject), [step]: child };
}

/** The draft's text with one change taken back out. */
export function textWithout({ text, base }: Draft, { op, path }: Pick<Change, 'op' | 'path'>): string {
  const takeOut = op === 'reorder' ? restoreOrder : revert;
  return rewriteYaml(text, takeOut(readObject(text), readObject(base.yaml), base.shape, path));
}

/** The draft's changes, made on top of the live object. */
export function textOnLive({ text, base, live }: Draft, choices: Choice[]): string {
  const theirs = readObject(live.yaml);
  const acceptTheirs = (object: JsonObject, { path }: Choice): JsonObject =>
    revert(object, theirs, live.shape, path);
  // Once the base has their value at a field, only the draft can differ there, so it wins.
  const agreed = choices.reduce(acceptTheirs, readObject(base.yaml));
  const mine = choices.filter(({ side }) => side === 'theirs').reduce(acceptTheirs, readObject(text));
  return rewriteYaml(text, merge(agreed, mine, theirs, live.shape).merged);
}
