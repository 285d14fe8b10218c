import { fromPointer, type Steps, toPointer, valueAtSteps, withValueAtSteps } from '#core/json/pointer.ts';
import { isObject, type Json, objectAt } from '#core/json/value.ts';
import type { Inputs, Origin } from '#core/source/recipe.ts';
import { type Written, writtenIn } from '#core/source/written.ts';
import { readYaml } from '#core/yaml/read.ts';
import { rewriteYaml } from '#core/yaml/rewrite.ts';
import type { Candidate, Task } from './candidate.ts';
import { openFile } from './documents.ts';
import { changedPart, partsOf, type Setting, stepsToDifference } from './value-guesses.ts';

// A reconciler's spec holds values of its own: images, patches, variables, parameters.

type Change = (held: Json | undefined) => Json | undefined;

/** A patch with its value on this line changed, in each way that there is. */
function* changedPatches(text: string, line: number, change: Change, removes: boolean): Generator<string> {
  const [root, another] = writtenIn(text, (innerLine) => ({ reconciler: '', innerLine }));
  if (!root || another) return;
  for (const { steps, value: held } of partsOf(root.value)) {
    const origin = steps.reduce<Written | undefined>(
      (parent, step) => parent?.children.get(String(step)),
      root,
    )?.origin;
    const isOnLine = typeof held !== 'object' && origin && 'innerLine' in origin && origin.innerLine === line;
    const value = isOnLine ? change(held) : undefined;
    if (isOnLine && (removes || value !== undefined))
      yield rewriteYaml(text, withValueAtSteps(readYaml(text), steps, value) ?? null);
  }
}

/** For a text that ends in the whole value, as an image written `name=new:tag` does. */
function changedEnd(held: string, before: Json | undefined, after: Json | undefined): string | undefined {
  if (typeof before !== 'string' || typeof after !== 'string') return undefined;
  return held.endsWith(before) ? held.slice(0, held.length - before.length) + after : undefined;
}

/** The fields of the reconciler that are named as a `${VARIABLE}` in the text at this origin. */
async function variablesAt(inputs: Inputs, origin: Origin | undefined): Promise<Setting[]> {
  if (!origin || !('file' in origin) || !origin.span) return [];
  const file = await openFile(inputs, origin.repository, origin.file);
  const written = file?.value.slice(origin.span.start, origin.span.end) ?? '';
  const names = new Set<unknown>([...written.matchAll(/\$\{(\w+)/g)].map(([, name]) => name));
  return partsOf(inputs.reconciler.spec, ['spec']).filter(({ steps }) => names.has(steps.at(-1)));
}

/** Changes the field of the reconciler that sets the value. */
export async function* specCandidates({ inputs, rendered, wanted, origins }: Task): AsyncIterable<Candidate> {
  const field = stepsToDifference(rendered, wanted);
  const [before, after] = [valueAtSteps(rendered, field), valueAtSteps(wanted, field)];
  if (typeof before === 'object' || before === undefined) return;
  const origin = (await origins()).get(toPointer(field));
  const holding = (value: Json | undefined, at: Steps): Candidate => ({
    files: [],
    reconciler: objectAt(withValueAtSteps(inputs.reconciler, at, value)),
  });
  const change: Change = (part) => changedPart(part, before, after);

  for (const variable of await variablesAt(inputs, origin)) {
    const value = change(variable.value);
    if (value !== undefined) yield holding(value, variable.steps);
  }
  if (!origin || !('reconciler' in origin)) return;
  const steps = fromPointer(origin.reconciler);
  const held = valueAtSteps(inputs.reconciler, steps);
  if (origin.innerLine !== undefined && typeof held === 'string') {
    for (const text of changedPatches(held, origin.innerLine, change, after === undefined))
      yield holding(text, steps);
    return;
  }
  const value = change(held) ?? (typeof held === 'string' ? changedEnd(held, before, after) : undefined);
  if (value !== undefined || after === undefined) yield holding(value, steps);

  // An entry of `images` gives the name and the tag apart.
  const entry = valueAtSteps(inputs.reconciler, steps.slice(0, -1));
  const [, newName, newTag] = (typeof after === 'string' && /^([^@]+):([^:/]+)$/.exec(after)) || [];
  if (steps.at(-3) === 'images' && isObject(entry) && newName && newTag)
    yield holding({ ...entry, newName, newTag }, steps.slice(0, -1));
}
