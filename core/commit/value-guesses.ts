import { type Steps, valueAtSteps, withValueAtSteps } from '#core/json/pointer.ts';
import { equal, isObject, type Json, type JsonObject, objectAt } from '#core/json/value.ts';

// A chart mostly prints its values as they are, so one that equals a field, or a part of its text, may be what sets it.

/** One part of the values as it may have to be. */
export interface Setting {
  steps: Steps;
  value: Json | undefined;
}

/** Settings that are tried together. */
export type Guess = Setting[];

export const withGuess = (values: JsonObject, guess: Guess): JsonObject =>
  guess.reduce((result, { steps, value }) => objectAt(withValueAtSteps(result, steps, value)), values);

export const entriesIn = (value: Json | undefined): [step: string | number, child: Json][] =>
  Array.isArray(value) ? [...value.entries()] : Object.entries(objectAt(value));

export const partsOf = (root: Json | undefined, steps: Steps = []): Setting[] =>
  entriesIn(root).flatMap(([step, value]) => [
    { steps: [...steps, step], value },
    ...partsOf(value, [...steps, step]),
  ]);

/** The steps to the innermost value that holds all of the difference. */
export function stepsToDifference(before: Json | undefined, after: Json | undefined): Steps {
  const areLists = Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  if (!areLists && !(isObject(before) && isObject(after))) return [];
  const steps = new Set([...entriesIn(before), ...entriesIn(after)].map(([step]) => step));
  const [step, another] = [...steps].filter(
    (each) => !equal(valueAtSteps(before, [each]), valueAtSteps(after, [each])),
  );
  if (step === undefined || another !== undefined) return [];
  return [step, ...stepsToDifference(valueAtSteps(before, [step]), valueAtSteps(after, [step]))];
}

const wordsOf = (steps: Steps): string[] =>
  steps
    .flatMap((step) => String(step).split(/(?=[A-Z])|[^a-zA-Z]+/))
    .map((word) => word.toLowerCase().replace(/s$/, ''))
    .filter((word) => word.length > 2);

/** How many words a key shares with a field, as `replicaCount` does one with `spec.replicas`. */
export function likeness(key: Steps, field: Steps): number {
  const words = new Set(wordsOf(field));
  return wordsOf(key).filter((word) => words.has(word)).length;
}

const textOf = (value: Json | undefined): string | undefined =>
  value === undefined || typeof value === 'object' ? undefined : String(value);

/** A number or a boolean stays one, if the text reads as one. */
function typedLike(model: Json, text: string): Json {
  if (typeof model === 'number' && String(Number(text)) === text) return Number(text);
  return typeof model === 'boolean' && /^(true|false)$/.test(text) ? text === 'true' : text;
}

/** What `held` must become for a text that has it as a part to change from `before` to `after`. */
export function changedPart(
  held: Json | undefined,
  before: Json | undefined,
  after: Json | undefined,
): Json | undefined {
  const [whole, from, to] = [held, before, after].map(textOf);
  const part = whole?.trimEnd();
  if (held === undefined || !whole || !part || from === undefined || to === undefined) return undefined;
  if (equal(held, before)) return after;
  for (let start = from.indexOf(part); start >= 0; start = from.indexOf(part, start + 1)) {
    const [head, tail] = [from.slice(0, start), from.slice(start + part.length)];
    if (to.length >= head.length + tail.length && to.startsWith(head) && to.endsWith(tail))
      return typedLike(held, to.slice(head.length, to.length - tail.length) + whole.slice(part.length));
  }
  return undefined;
}

function byText(parts: Setting[], before: Json | undefined, after: Json | undefined): Setting[] {
  return parts.flatMap(({ steps, value: held }) => {
    const value = changedPart(held, before, after);
    return value === undefined ? [] : [{ steps, value }];
  });
}

/** An image's name and tag are two values of one map. An empty tag stands for the chart's own version. */
function byImage(parts: Setting[], before: Json | undefined, after: Json | undefined): Guess[] {
  const [from, to] = [before, after].map((image) => /^(.+):([^:/]+)$/.exec(textOf(image) ?? ''));
  if (!from || !to || from[2] === to[2]) return [];
  return parts
    .filter(({ steps }) => steps.at(-1) === 'tag')
    .flatMap(({ steps }) => {
      const map = steps.slice(0, -1);
      const beside = parts.filter((part) => equal(part.steps.slice(0, -1), map));
      const tag = { steps, value: to[2] };
      if (from[1] !== to[1]) return byText(beside, from[1], to[1]).map((name) => [name, tag]);
      return beside.some(({ value }) => typeof value === 'string' && value && from[1]?.endsWith(value))
        ? [[tag]]
        : [];
    });
}

/** Helm drops a key whose value is null. */
const withoutNulls = (value: Json | undefined): Json | undefined =>
  isObject(value)
    ? Object.fromEntries(
        Object.entries(value).flatMap(([key, child]) =>
          child === null ? [] : [[key, withoutNulls(child) ?? null]],
        ),
      )
    : value;

/** Guesses that take no render, the likeliest first. */
export function guessesByValue(values: JsonObject, rendered: JsonObject, wanted: JsonObject): Guess[] {
  const field = stepsToDifference(rendered, wanted);
  const [before, after] = [valueAtSteps(rendered, field), valueAtSteps(wanted, field)];
  const parts = partsOf(values);
  const blocks = field.flatMap((_, depth) => {
    const around = field.slice(0, depth + 1);
    const printed = withoutNulls(valueAtSteps(rendered, around));
    // A scalar that changes is found by its text, and an empty value by a mark.
    if (textOf(printed) === undefined ? entriesIn(printed).length === 0 : textOf(after) !== undefined)
      return [];
    const inside = field.slice(depth + 1);
    return parts
      .filter(({ value }) => equal(withoutNulls(value), printed))
      .map(({ steps }) => [{ steps: [...steps, ...inside], value: after }]);
  });
  const images = field.at(-1) === 'image' ? byImage(parts, before, after) : [];
  const rank = (guess: Guess): number => Math.max(...guess.map(({ steps }) => likeness(steps, field)));
  const texts = byText(parts, before, after).map((setting) => [setting]);
  return [...images, ...blocks, ...texts].toSorted((a, b) => rank(b) - rank(a));
}
