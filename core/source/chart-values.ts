import { isFailure } from '#core/api/failure.ts';
import { type Steps, valueAtSteps } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import { isObject, type Json, type JsonObject, objectAt, stringAt } from '#core/json/value.ts';
import { documentsIn } from './manifests.ts';
import { type Markable, renderByHalves } from './marks.ts';
import { baseNameOf, folderOf, resolvePath } from './paths.ts';
import type { Origin, Recipe } from './recipe.ts';
import { type Written, writtenIn } from './written.ts';

// A chart's values are marked as any others are. But a template also tests them, so a mark can send it down another
// branch, where another key gives the same field the same value.

/** One scalar of a chart's values, in one of the places that they come from. */
export interface ChartValue {
  value: Markable;
  origin: Origin;
}

/** What to put in the place of a value. */
export type Rewrite = (value: ChartValue) => Json;

export interface ValuesFile {
  file: string;
  text: string;
  documents: Written[];
}

/** A mark would turn a part of the chart on or off, and would not be printed. */
const SWITCH = /(enabled?|disabled?|create)$/i;

/** As `--set` takes it: `env[0].value`. */
export const keyOf = (steps: Steps): string =>
  steps
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step.replaceAll(/[\\.,=[]/g, '\\$&')}`))
    .join('')
    .slice(1);

function rewritten(value: Json, leaf: (value: Markable, steps: Steps) => Json, steps: Steps = []): Json {
  if (Array.isArray(value)) return value.map((item, index) => rewritten(item, leaf, [...steps, index]));
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, rewritten(child, leaf, [...steps, key])]),
    );
  }
  const isSwitch = typeof value === 'boolean' && SWITCH.test(String(steps.at(-1)));
  return value === null || value === '' || isSwitch ? value : leaf(value, steps);
}

function rewrittenTree(value: Json, written: Written | undefined, rewrite: Rewrite, hasKeys = true): Json {
  return rewritten(value, (scalar, steps) => {
    const origin = steps.reduce((parent, step) => parent?.children.get(String(step)), written)?.origin;
    if (!origin) return scalar;
    return rewrite({ value: scalar, origin: { ...origin, ...(hasKeys && { valuesKey: keyOf(steps) }) } });
  });
}

/** The values are read anew, since `Written` takes `yes` for text, and Helm does not. */
function rewrittenText(text: string, documents: Written[], rewrite: Rewrite, hasKeys = true): string {
  const [values] = documents.length === 1 ? documentsIn('A values file', text).filter(isObject) : [];
  return values ? stringifyJson(rewrittenTree(values, documents[0], rewrite, hasKeys)) : text;
}

function valueFilesIn({ children }: Written): string[] {
  return [...children].flatMap(([key, child]) =>
    key === 'valueFiles' && Array.isArray(child.value)
      ? child.value.filter((path) => typeof path === 'string')
      : valueFilesIn(child),
  );
}

/** The values of a source's charts: in a release, in files, and in the reconciler. */
export class ChartValues {
  readonly #recipe: Recipe;
  readonly #spec: Written;
  readonly #charts: Set<string>;
  readonly #valueFiles: string[];

  /** `read` has the paths of the files that the source reads. */
  constructor(recipe: Recipe, spec: Written, read: string[]) {
    this.#recipe = recipe;
    this.#spec = spec;
    this.#charts = new Set(read.filter((file) => baseNameOf(file) === 'Chart.yaml').map(folderOf));
    this.#valueFiles = valueFilesIn(spec).map((path) => `/${path.replace(/^(\$[^/]+\/|\.{0,2}\/)+/, '')}`);
  }

  get exist(): boolean {
    return this.#recipe.values !== undefined || this.#charts.size > 0;
  }

  /** Nothing for a file that holds no values. A subchart's have no key, since its parent may give it an alias. */
  inFile({ file, text, documents }: ValuesFile, rewrite: Rewrite): string | undefined {
    const isDefaults = baseNameOf(file) === 'values.yaml' && this.#charts.has(folderOf(file));
    if (isDefaults) {
      const isOwn = file === resolvePath(this.#recipe.path ?? '', 'values.yaml');
      return rewrittenText(text, documents, rewrite, isOwn);
    }
    const isNamed = this.#valueFiles.some((end) => `/${file}`.endsWith(end));
    return isNamed ? rewrittenText(text, documents, rewrite) : undefined;
  }

  inSpec(rewrite: Rewrite, written = this.#spec, at = 'spec'): Json {
    const { value, children, locateInside } = written;
    if (/^spec\/values$|\/helm\/valuesObject$/.test(at)) return rewrittenTree(value, written, rewrite);
    if (at.endsWith('/helm/values') && typeof value === 'string' && locateInside)
      return rewrittenText(value, writtenIn(value, locateInside), rewrite);
    if (/\/helm\/parameters\/\d+$/.test(at) && isObject(value)) {
      const [text, origin] = [stringAt(value, 'value'), children.get('value')?.origin];
      if (!text || !origin || /^(null|\{.*\})$/s.test(text)) return value;
      const valuesKey = stringAt(value, 'name') ?? '';
      return { ...value, value: rewrite({ value: text, origin: { ...origin, valuesKey } }) };
    }
    if (children.size === 0) return value;
    const entries = [...children].map(
      ([key, child]) => [key, this.inSpec(rewrite, child, `${at}/${key}`)] as const,
    );
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }

  /** Leaves out what the reconciler has too, which is the better place to name. */
  inRelease(rewrite: Rewrite): JsonObject | undefined {
    const { values } = this.#recipe;
    const inline = objectAt(this.#spec.value, 'values');
    const leaf = (value: Markable, steps: Steps): Json =>
      valueAtSteps(inline, steps) === value ? value : rewrite({ value, origin: { valuesKey: keyOf(steps) } });
    return values && objectAt(rewritten(values, leaf));
  }
}

/** Each is marked in renders of its own, so that a mark which changes a branch does not mislead the other groups. */
export const GROUPS = ['plain', 'compared', 'false'] as const;

/** A value may be compared if a template has it in quotes, or if a patch may select by it or by a name made of it. */
export function grouping(
  templates: string[],
  selecting: string[],
  names: string[],
): (value: Markable) => (typeof GROUPS)[number] {
  const actions = templates.flatMap((text) => text.match(/\{\{[^]*?(\}\}|$)/g) ?? []);
  // What follows `default` is printed, and not compared.
  const quoted = actions.flatMap((action) => [...action.matchAll(/(default )?"([^"]*)"/g)]);
  const words = new Set(['true', ...quoted.flatMap(([, isDefault, word]) => (isDefault ? [] : [word]))]);
  return (value) => {
    const text = String(value);
    if (text === 'false' || text === '0') return 'false';
    const selects =
      selecting.some((word) => word.includes(text)) ||
      names.some((name) => `-${name}-`.includes(`-${text}-`));
    return selects || words.has(text) ? 'compared' : 'plain';
  };
}

/**
 * Renders with marks in these values, and then again with only those that came out. So a mark that only chose a
 * branch has no say in the result. `render` tells which of the marked values it saw.
 */
export async function renderConfirmed<Result>(
  values: number[],
  render: (marked: Set<number>) => Promise<{ result: Result; seen: Set<number> }>,
): Promise<Result[]> {
  let failure: Error | undefined;
  const results = await renderByHalves(values.length, async (isOn) => {
    // Fewer marks do not bring a missing program.
    if (isFailure(failure, 'unavailable')) throw failure;
    try {
      const marked = new Set(values.filter((_, index) => isOn(index)));
      const { result, seen } = await render(marked);
      if (seen.size === 0) return [];
      return [seen.size === marked.size ? result : (await render(seen)).result];
    } catch (error) {
      if (error instanceof Error) failure = error;
      throw error;
    }
  });
  if (failure && results.length === 0) throw failure;
  return results.flat();
}
