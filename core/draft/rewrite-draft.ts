import type { Change, Overlap } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView, Revealed } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import { merge, weave } from '#core/edit/merge.ts';
import { revert } from '#core/edit/revert.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath } from '#core/fields/path.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { withValueAtSteps } from '#core/json/pointer.ts';
import {
  dig,
  isObject,
  type JsonObject,
  listAt,
  objectAt,
  omit,
  stringAt,
  withValue,
} from '#core/json/value.ts';
import { bothLists } from '#core/scheduling/entries.ts';
import { HIDDEN, isSecret } from '#core/secrets/mask.ts';
import { mergeLines } from '#core/text/merge-lines.ts';
import { readYaml } from '#core/yaml/read.ts';
import { rewriteYaml } from '#core/yaml/rewrite.ts';
import { type Draft, type DraftEvent, isDirty } from './draft.ts';
import type { StoredEdit } from './stored.ts';

/** Whose value stands at a field that the draft and someone else both changed. */
export interface Choice {
  path: FieldPath;
  side: 'mine' | 'theirs' | 'both';
}

/** Kubernetes treats these lists as one field, but their entries are independent, so both sides' can stay. */
export const canKeepBoth = ({ path, mine, theirs }: Overlap): boolean =>
  Array.isArray(mine) && Array.isArray(theirs) && ['f:tolerations', 'f:taints'].includes(path.at(-1) ?? '');

function readObject(text: string): JsonObject {
  const value = readYaml(text);
  if (!isObject(value)) throw new Failure('invalid', 'The text is not a Kubernetes object.');
  return value;
}

function withoutKey(secret: JsonObject, field: string, key: string): JsonObject {
  if (dig(secret, field, key) === undefined) return secret;
  const rest = omit(objectAt(secret, field), [key]);
  return Object.keys(rest).length > 0 ? { ...secret, [field]: rest } : omit(secret, [field]);
}

const fieldOf = ({ encoding }: Revealed): string => (encoding === 'text' ? 'stringData' : 'data');

/** Text moves to `stringData`. Anything else stays under `data`, as base64. */
function withRevealed(secret: JsonObject, [key, revealed]: [string, Revealed]): JsonObject {
  if (dig(secret, 'data', key) !== HIDDEN || dig(secret, 'stringData', key) !== undefined) return secret;
  const rest = revealed.encoding === 'text' ? withoutKey(secret, 'data', key) : secret;
  return withValue(rest, [fieldOf(revealed), key], revealed.value);
}

/** A value that was typed over stays. */
function withHidden(secret: JsonObject, [key, revealed]: [string, Revealed]): JsonObject {
  if (dig(secret, fieldOf(revealed), key) !== revealed.value) return secret;
  return withValue(withoutKey(secret, 'stringData', key), ['data', key], HIDDEN);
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
  return withValueAtSteps(
    object,
    list.steps,
    sorted.map(({ value }) => value),
  ) as JsonObject;
}

/** The review calls a Secret's key `data.key` even where the text has it under `stringData`. */
function revertField(object: JsonObject, original: JsonObject, shape: Shape, path: FieldPath): JsonObject {
  const reverted = revert(object, original, shape, path);
  const [field, key] = path;
  if (!isSecret(object) || field !== 'f:data') return reverted;
  return key ? withoutKey(reverted, 'stringData', fieldNameOf(key) ?? '') : omit(reverted, ['stringData']);
}

/** The draft's text with one change taken back out. */
export function textWithout({ text, base }: Draft, { op, path }: Pick<Change, 'op' | 'path'>): string {
  const takeOut = op === 'reorder' ? restoreOrder : revertField;
  return rewriteYaml(text, takeOut(readObject(text), readObject(base.yaml), base.shape, path));
}

/** The draft's changes, made on top of the live object. */
export function textOnLive({ text, base, live, revealed }: Draft, choices: Choice[]): string {
  const theirs = readObject(live.yaml);
  const acceptTheirs = (object: JsonObject, { path }: Choice): JsonObject =>
    revertField(object, theirs, live.shape, path);
  // Once the base has their value at a field, only the draft can differ there, so it wins.
  const original = readObject(base.yaml);
  const agreed = choices.reduce(acceptTheirs, original);
  // A revealed value is no edit, so it is hidden again.
  const typed = [...(revealed?.values ?? [])].reduce(withHidden, readObject(text));
  const follow = (object: JsonObject, choice: Choice): JsonObject => {
    const { path, side } = choice;
    const [was, my, their] = [original, object, theirs].map((each) => locate(each, live.shape, path));
    // In a file, the choice is about the lines that clash. The other changes of both sides stay.
    const file = mergeLines(was?.value, my?.value, their?.value);
    if (my && file && side !== 'both') return withValueAtSteps(object, my.steps, file[side]) as JsonObject;
    if (side === 'theirs') return acceptTheirs(object, choice);
    if (side === 'mine' || !my) return object;
    const entries = bothLists(listAt(was?.value), listAt(my.value), listAt(their?.value));
    return withValueAtSteps(object, my.steps, entries) as JsonObject;
  };
  const mine = choices.reduce(follow, typed);
  return rewriteYaml(text, merge(agreed, mine, theirs, live.shape).merged);
}

/** The draft that undoes an edit. */
export function reverseOf(
  { written, earlier }: StoredEdit['undo'],
  live: ObjectView,
): Pick<Draft, 'base' | 'text'> {
  const { merged, overlaps } = merge(
    readObject(written),
    readObject(earlier.yaml),
    readObject(live.yaml),
    live.shape,
  );
  // A field has changed again since the edit. With the older base, the review asks which value stands.
  if (overlaps.length > 0) return { base: { ...live, yaml: written }, text: earlier.yaml };
  return { base: live, text: rewriteYaml(live.yaml, merged) };
}

/** Settles what a value typed under a Secret's `data` is. Text moves to `stringData`. */
export function takeValueAs(
  { text }: Pick<Draft, 'text'>,
  key: string,
  meaning: 'text' | 'binary',
): DraftEvent {
  const secret = readObject(text);
  const value = stringAt(secret, 'data', key);
  if (value === undefined) throw new Failure('invalid', `The text has no value at data.${key}.`);
  if (meaning === 'binary') return { type: 'meant-binary', value };
  const moved = withValue(withoutKey(secret, 'data', key), ['stringData', key], value);
  return { type: 'rewritten', from: text, text: rewriteYaml(text, moved) };
}

/** Shows the value of a Secret's key or, given none, hides it again. */
export function toggleValue(draft: Draft, key: string, value?: Revealed): DraftEvent {
  const { base, text } = draft;
  const values = new Map(draft.revealed?.values);
  const shown = values.get(key);
  let typed = readObject(text);
  if (value) {
    values.set(key, value);
    typed = withRevealed(typed, [key, value]);
  } else if (shown) {
    values.delete(key);
    typed = withHidden(typed, [key, shown]);
  }
  const yaml = rewriteYaml(base.yaml, [...values].reduce(withRevealed, readObject(base.yaml)));
  return {
    type: 'revealed',
    from: text,
    baseVersion: base.resourceVersion,
    text: isDirty(draft) ? rewriteYaml(text, typed) : yaml,
    revealed: values.size > 0 ? { values, yaml } : undefined,
  };
}
