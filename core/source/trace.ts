import { fromBase64 } from '@exodus/bytes/base64.js';
import { utf8toString } from '@exodus/bytes/utf8.js';
import { isFailure } from '#core/api/failure.ts';
import { toPointer } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject, member, objectAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { ChartValues, grouping, GROUPS, renderConfirmed, type Rewrite } from './chart-values.ts';
import { type Files, withEdits } from './files.ts';
import { Marker, textOf } from './marker.ts';
import { type Markable, renderByHalves } from './marks.ts';
import type { GitSource, Inputs, Origin, Origins, Recipe } from './recipe.ts';
import { withoutHash } from './shadows.ts';
import { isSettings, Usage } from './usage.ts';
import { type Locate, type Written, writtenIn, writtenInReconciler } from './written.ts';

export interface Rendered {
  objects: JsonObject[];
  /** The origins of each of `objects`, in their order. The first call renders once more, with marks. */
  origins: () => Promise<Origins[]>;
}

interface ReadFile {
  repository: GitSource;
  file: string;
  bytes: Uint8Array;
}

interface InputFile {
  repository: string;
  file: string;
  text: string;
  locate: Locate;
  documents: Written[];
}

const keyOf = ({ url, ref }: GitSource): string => `${url}#${ref ?? ''}`;

/**
 * Renders a source, and notes the files that it reads, so that each value can be traced to one of them.
 * The render and the trace are each one task for `run`.
 */
export async function renderSource(
  recipe: Recipe,
  inputs: Inputs,
  run = <Result>(task: () => Promise<Result>): Promise<Result> => task(),
): Promise<Rendered> {
  const read = new Map<string, ReadFile>();
  const filesOf = (repository: GitSource): Files => {
    const files = inputs.filesOf(repository);
    return {
      list: (folder) => files.list(folder),
      async read(file) {
        const bytes = await files.read(file);
        if (bytes) read.set(`${keyOf(repository)} ${file}`, { repository, file, bytes });
        return bytes;
      },
    };
  };
  const objects = await run(() => recipe.render({ ...inputs, filesOf }));
  let origins: Promise<Origins[]> | undefined;
  const traced = (): Promise<Origins[]> =>
    run(() => trace(recipe, inputs, [...read.values()], objects)).catch((error: unknown) => {
      // A program that was missing or too slow may do better next time.
      if (isFailure(error, 'unavailable')) origins = undefined;
      throw error;
    });
  return { objects, origins: () => (origins ??= traced()) };
}

function textIn(bytes: () => Uint8Array): string | undefined {
  try {
    return utf8toString(bytes());
  } catch {
    return undefined;
  }
}

function parse({ repository, file, bytes }: ReadFile): InputFile[] {
  const text = textIn(() => bytes);
  if (text === undefined) return [];
  const locate: Locate = (line, start, end) => ({ repository, file, line, span: { start, end } });
  return [{ repository: keyOf(repository), file, text, locate, documents: writtenIn(text, locate) }];
}

/** Nothing for a file that holds no object, such as a list of replacements. */
function markFile(input: InputFile, usage: Usage, marker: Marker): string | undefined {
  const { repository, file, text, locate, documents } = input;
  const role = usage.roleOf(repository, file);
  if (role === 'env' || role === 'content') return marker[role](text, locate);
  const marked = documents.map((document) => {
    if (isSettings(file, document.value)) return marker.kustomization(document);
    return role || member(document.value, 'kind') ? marker.document(document, role) : document.value;
  });
  return marked.some((value, index) => value !== documents[index]?.value) ? textOf(marked) : undefined;
}

async function trace(
  recipe: Recipe,
  inputs: Inputs,
  read: ReadFile[],
  objects: JsonObject[],
): Promise<Origins[]> {
  const files = read.flatMap(parse);
  const reconciler = writtenInReconciler(objectAt(inputs.reconciler, 'spec'), ['spec']);
  const usage = new Usage(recipe.fields);
  usage.addSettings(reconciler.value);
  for (const { repository, file, documents } of files)
    for (const { value } of documents) usage.addFile(repository, file, value);

  const charts = new ChartValues(
    recipe,
    reconciler,
    files.map(({ file }) => file),
  );
  const isTemplate = ({ text }: InputFile): boolean => charts.exist && text.includes('{{');

  const edited = (spec: Json, textFor: (input: InputFile) => string | undefined): Inputs => {
    const edits = new Map(files.map(({ repository }) => [repository, new Map<string, string>()]));
    for (const input of files) {
      const text = textFor(input);
      if (text !== undefined) edits.get(input.repository)?.set(input.file, text);
    }
    return {
      ...inputs,
      reconciler: { ...inputs.reconciler, spec },
      filesOf: (repository) =>
        withEdits(inputs.filesOf(repository), edits.get(keyOf(repository)) ?? new Map()),
    };
  };
  const mark = (marker: Marker): Inputs =>
    edited(marker.settings(reconciler, ['spec']), (input) =>
      isTemplate(input) ? undefined : markFile(input, usage, marker),
    );
  const rewriteValues = (rewrite: Rewrite): Inputs => ({
    ...edited(charts.inSpec(rewrite), (input) => charts.inFile(input, rewrite)),
    values: charts.inRelease(rewrite),
  });
  const templates = [...(recipe.templates?.() ?? []), ...files.filter(isTemplate).map(({ text }) => text)];
  const ofValues = charts.exist
    ? await renderMarkedValues(recipe, rewriteValues, templates, usage, objects)
    : [];

  const counter = new Marker(usage, () => true);
  mark(counter);
  const renders = await renderByHalves(counter.size, async (isOn) => {
    // What a release's chart wrote has no shadows, so those of a post-renderer would seem to be the last.
    const marker = new Marker(usage, (index) => isOn(index) && (index > 0 || !recipe.values));
    return new MarkedRender(await recipe.render(mark(marker)), marker, usage);
  });
  return objects.map((object) => {
    const found = [...ofValues, ...renders].map((render) => render.originsOf(object));
    // A mark is seen in the value itself, so it outweighs a shadow.
    return new Map([...found.flatMap(({ byShadow }) => byShadow), ...found.flatMap(({ byMark }) => byMark)]);
  });
}

async function renderMarkedValues(
  recipe: Recipe,
  rewriteValues: (rewrite: Rewrite) => Inputs,
  templates: string[],
  usage: Usage,
  objects: JsonObject[],
): Promise<MarkedRender[]> {
  const selecting = [...usage.selecting, ...usage.images];
  const groupOf = grouping(
    templates,
    selecting,
    objects.map((object) => refOf(object).name),
  );
  const values: Markable[] = [];
  rewriteValues(({ value }) => values.push(value));

  async function render(marked: Set<number>): Promise<{ result: MarkedRender; seen: Set<number> }> {
    const marker = new Marker(usage, () => true);
    const positions = new Map<Origin, number>();
    const inputs = rewriteValues(({ value, origin }) => {
      const position = positions.size;
      positions.set(origin, position);
      // As text, since a template may loop as many times as a number says.
      return marked.has(position) ? marker.marks.add(String(value), origin) : value;
    });
    const result = new MarkedRender(await recipe.render(inputs), marker, usage);
    const found = objects.flatMap((object) => result.originsOf(object).byMark);
    return { result, seen: new Set(found.flatMap(([, origin]) => positions.get(origin) ?? [])) };
  }
  const renders: MarkedRender[] = [];
  for (const group of GROUPS) {
    const members = values.flatMap((value, position) => (groupOf(value) === group ? [position] : []));
    try {
      renders.unshift(...(await renderConfirmed(members, render)));
    } catch (error) {
      if (renders.length === 0 || !isFailure(error, 'invalid')) throw error;
    }
  }
  return renders;
}

type Found = Record<'byMark' | 'byShadow', [pointer: string, origin: Origin][]>;

/** What a source gave with marks in it. */
class MarkedRender {
  readonly #objects = new Map<string, JsonObject | undefined>();
  readonly #marker: Marker;
  readonly #usage: Usage;

  constructor(objects: JsonObject[], marker: Marker, usage: Usage) {
    this.#marker = marker;
    this.#usage = usage;
    for (const object of objects) {
      const identity = this.#identity(object);
      this.#objects.set(identity, this.#objects.has(identity) ? undefined : object);
    }
  }

  #identity(object: JsonObject): string {
    const { apiVersion, kind, namespace, name } = refOf(object);
    return withoutHash(this.#marker.marks.remove([apiVersion, kind, namespace, name].join(' ')));
  }

  originsOf(object: JsonObject): Found {
    const found: Found = { byMark: [], byShadow: [] };
    const twin = this.#objects.get(this.#identity(object));
    const { kind } = refOf(object);
    const visit = (plain: Json, marked: Json | undefined, steps: string[], parent?: Json): void => {
      if (marked === undefined) return;
      const children = typeof plain === 'object' ? Object.entries(plain ?? {}) : [];
      if (Array.isArray(plain) && !(Array.isArray(marked) && marked.length === plain.length)) return;
      for (const [key, child] of children)
        visit(
          child,
          Array.isArray(marked) ? marked[Number(key)] : member(marked, key),
          [...steps, key],
          marked,
        );
      if (children.length > 0) return;
      const byMark = this.#byMark(plain, marked, kind === 'Secret' && steps[0] === 'data');
      const byShadow = !byMark && isObject(parent) && this.#byShadow(plain, parent, steps, twin ?? {});
      if (byMark) found.byMark.push([toPointer(steps), byMark]);
      if (byShadow) found.byShadow.push([toPointer(steps), byShadow]);
    };
    visit(object, twin, []);
    return found;
  }

  /** A Secret's generator encodes its values, marks and all. */
  #byMark(plain: Json, marked: Json, mayBeEncoded: boolean): Origin | undefined {
    const { marks } = this.#marker;
    const decode = (value: Json): string | undefined =>
      typeof value === 'string' ? textIn(() => fromBase64(value.replaceAll('\n', ''))) : undefined;
    return (
      marks.placeOf(plain, marked) ??
      (mayBeEncoded ? marks.placeOf(decode(plain), decode(marked)) : undefined)
    );
  }

  #byShadow(plain: Json, parent: JsonObject, steps: string[], twin: JsonObject): Origin | undefined {
    const { shadows } = this.#marker;
    const { kind } = refOf(twin);
    const [key, at] = [steps.at(-1) ?? '', steps.join('/')];
    if (this.#usage.mayReplace(kind, steps)) return undefined;
    // A Kustomization's namespace also names a Namespace, and may be written to references, past their shadows.
    const namespace = shadows.originOf(objectAt(twin, 'metadata'), 'namespace', plain);
    if (namespace && kind === 'Namespace' && at === 'metadata/name') return namespace;
    const isImposed = namespace && 'file' in namespace && isSettings(namespace.file, null);
    if (isImposed && key === 'namespace' && at !== 'metadata/namespace') return undefined;
    return shadows.originOf(parent, key, plain);
  }
}
