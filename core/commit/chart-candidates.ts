import { Failure } from '#core/api/failure.ts';
import { renderedAs } from '#core/drift/rendered.ts';
import { pointerWithin, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import { canonicalJson } from '#core/json/text.ts';
import { type JsonObject, textsIn } from '#core/json/value.ts';
import { overlaid } from '#core/reconcilers/helm/values.ts';
import { isSecret, SHORTEST_COPY } from '#core/secrets/mask.ts';
import { keyOf } from '#core/source/chart-values.ts';
import { renderByHalves } from '#core/source/marks.ts';
import type { Chart, ValuesLayer } from '#core/source/recipe.ts';
import type { Candidate, Task } from './candidate.ts';
import { guessesByMarks, marksFor, type Opening, openingsIn } from './openings.ts';
import { type Guess, guessesByValue, likeness, stepsToDifference, withGuess } from './value-guesses.ts';
import { type Assignment, assigned, assignmentsBetween, editOfLayers, mergedValues } from './values-edit.ts';

/** Each guess costs a render. With more than this, the trace tells which of the rest to try. */
const BLIND_GUESSES = 4;

async function markedGuesses(task: Task, openings: Opening[]): Promise<Guess[]> {
  const { recipe, inputs, rendered, wanted } = task;
  const guesses = await renderByHalves(openings.length, async (isOn) => {
    const values = overlaid(inputs.values ?? {}, marksFor(openings, isOn));
    const twin = renderedAs(await recipe.render({ ...inputs, values }), rendered);
    if (!twin) throw new Failure('invalid', 'A mark renamed the object, or turned it off.');
    return guessesByMarks(openings, twin, rendered, wanted);
  });
  return guesses.flat();
}

async function* guessesFor(task: Task, values: JsonObject, templates: string[]): AsyncIterable<Guess> {
  const field = stepsToDifference(task.rendered, task.wanted);
  const byValue = guessesByValue(values, task.rendered, task.wanted);
  yield* byValue.slice(0, BLIND_GUESSES);
  if (byValue.length > BLIND_GUESSES) {
    const origins = [...(await task.origins())];
    const around = toPointer(field.slice(0, -1));
    const keys = origins.flatMap(([pointer, { valuesKey }]) =>
      valuesKey && pointerWithin(pointer, around) ? valuesKey : [],
    );
    const isTraced = ({ steps }: Guess[number]): boolean =>
      keys.some(
        (key) => key.startsWith(keyOf(steps.slice(0, -1))) && (steps.length > 1 || key === keyOf(steps)),
      );
    yield* byValue.slice(BLIND_GUESSES).filter((guess) => guess.some(isTraced));
  }
  // Fewer marks send fewer templates down another branch, so those named like the field go first.
  const openings = openingsIn(values, templates);
  const isAlike = ({ key }: Opening): boolean => likeness(key.slice(-1), field) > 0;
  for (const group of [openings.filter(isAlike), openings.filter((each) => !isAlike(each))])
    yield* await markedGuesses(task, group);
}

/** The positions of the layers that a person would write to, the best first. */
function homesAmong(layers: ValuesLayer[], { reconcilerObstacle }: Task): number[] {
  const lastIn = (...kinds: string[]): number =>
    layers.findLastIndex(({ place, isDefaults }) => !isDefaults && kinds.includes(place?.in ?? ''));
  const inReconciler = reconcilerObstacle ? -1 : lastIn('map', 'text');
  const defaults = layers.findIndex(({ place, isDefaults }) => place && isDefaults);
  const homes = [lastIn('file'), inReconciler, defaults].filter((index) => index >= 0);
  return homes.length > 0 ? homes : [lastIn('release')].filter((index) => index >= 0);
}

/** A commit gets nothing that may be from a Secret. Values to merge get it only if the object shows it anyway. */
function givesAwaySecret(
  { recipe, wanted }: Task,
  layers: ValuesLayer[],
  home: number,
  { key, value }: Assignment,
): boolean {
  const open = new Set(layers.flatMap(({ values, maybeSecret }) => (maybeSecret ? [] : textsIn(values))));
  const copied = layers.flatMap(({ values, maybeSecret }) =>
    maybeSecret && Array.isArray(value) ? textsIn(valueAtSteps(values, key)) : [],
  );
  const secrets = (recipe.secretValues ?? []).filter((secret) => secret.length >= SHORTEST_COPY);
  const shown = layers[home]?.place?.in === 'release' && !isSecret(wanted) ? textsIn(wanted) : [];
  return textsIn(value)
    .filter((text) => !open.has(text) && !shown.some((each) => each.includes(text)))
    .some((text) => copied.includes(text) || secrets.some((secret) => text.includes(secret)));
}

async function* candidatesIn(task: Task, { layers, templates }: Chart): AsyncIterable<Candidate> {
  const values = mergedValues(layers);
  const tried = new Set<string>();
  for await (const guess of guessesFor(task, values, templates)) {
    const guessed = withGuess(values, guess);
    const assignments = assignmentsBetween(values, guessed);
    for (const home of assignments.length > 0 ? homesAmong(layers, task) : []) {
      const changed = assigned(layers, home, assignments);
      const id = canonicalJson(changed?.map((layer) => layer.values) ?? null);
      if (!changed || tried.has(id)) continue;
      tried.add(id);
      const secret = assignments.find((each) => givesAwaySecret(task, layers, home, each));
      yield secret
        ? {
            obstacle: `The chart's value ${keyOf(secret.key)} would have to hold text that may come from a Secret. Change it where it is kept.`,
          }
        : ((await editOfLayers(task.inputs, layers, changed)) ?? {
            obstacle:
              'The values are written in a way that Kadastre cannot edit line by line. Change them by hand.',
          });
    }
  }
}

/** Changes of a chart's values. */
export async function* chartCandidates(task: Task): AsyncIterable<Candidate> {
  const charts = (await task.recipe.charts?.(task.inputs)) ?? [];
  for (const chart of charts) yield* candidatesIn(task, chart);
  if (charts.length === 0) return;
  const stored = task.recipe.repositories.length === 0;
  yield {
    obstacle: `No value of the chart was found that gives this field. Its template may write or transform it${stored ? ', or it comes from a subchart, which Helm does not store' : ''}. Change the chart, or add a post-renderer.`,
  };
}
