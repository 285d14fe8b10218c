import { valueAtSteps } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import { isObject, type Json, type JsonObject, omit } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import { withChange } from '#core/reconcilers/helm/values.ts';
import type { Inputs, Recipe } from '#core/source/recipe.ts';
import { partsOf, type Setting, withGuess } from './value-guesses.ts';

// Two renders of a chart differ in more than an edit's fields: random values move, and checksums follow what they sum up.

/** A recipe whose renders keep those fields as they were. */
export interface Steadied {
  recipe: Recipe;
  /** The checksums that really changed in one of its renders, as sentences. */
  checksumsIn: (objects: JsonObject[]) => string[];
}

const byName = (objects: JsonObject[]): JsonObject =>
  Object.fromEntries(
    objects.map((object) => [`${refOf(object).apiVersion} ${describeRef(refOf(object))}`, object]),
  );

const isDigest = (value: Json | undefined): value is string =>
  typeof value === 'string' && /^[\da-f]{32,128}$/.test(value);

/** A digest that is among the `given` values, such as a commit's ID, is printed and not computed. */
function changedChecksums(before: Json | undefined, after: Json, given: string): Setting[] {
  return partsOf(before).filter(({ steps, value }) => {
    const now = valueAtSteps(after, steps);
    const isNamedSo = steps.at(-2) === 'annotations' || /checksum|hash/i.test(String(steps.at(-1)));
    return isNamedSo && isDigest(value) && isDigest(now) && now !== value && !given.includes(now);
  });
}

/** `objects` is what `inputs` gave. Rendering them once more shows what is random. */
export async function steadied(recipe: Recipe, inputs: Inputs, objects: JsonObject[]): Promise<Steadied> {
  const charts = (await recipe.charts?.(inputs)) ?? [];
  if (charts.length === 0) return { recipe, checksumsIn: () => [] };
  const [first, second] = [byName(objects), byName(await recipe.render(inputs))];
  const checksums = new WeakMap<JsonObject[], string[]>();

  async function render(edited: Inputs): Promise<JsonObject[]> {
    const moved = byName(await recipe.render(edited));
    const dropped = Object.keys(second).filter((name) => !moved[name]);
    const carried = omit(withChange(first, second, moved), dropped);
    const layers = ((await recipe.charts?.(edited)) ?? []).flatMap((chart) => chart.layers);
    const given = stringifyJson([edited.reconciler, ...layers.map(({ values }) => values)]);
    const sentences: string[] = [];
    const result = Object.entries(carried).flatMap(([name, object]) => {
      if (!isObject(object)) return [];
      const sums = changedChecksums(first[name], object, given);
      for (const { steps } of sums) {
        const effect = steps.includes('template') ? ', so its Pods are replaced once this is deployed' : '';
        sentences.push(`The chart gives ${describeRef(refOf(object))} a new ${steps.at(-1)}${effect}.`);
      }
      return [withGuess(object, sums)];
    });
    checksums.set(result, sentences);
    return result;
  }
  return { recipe: { ...recipe, render }, checksumsIn: (rendered) => checksums.get(rendered) ?? [] };
}
