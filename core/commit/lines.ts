import { fromPointer, pointerWithin, toPointer, valueAtSteps } from '#core/json/pointer.ts';
import { locate, pathAt } from '#core/fields/locate.ts';
import { equal, type Json, member, stringAt } from '#core/json/value.ts';
import type { Origins, Span } from '#core/source/recipe.ts';
import { isSettings } from '#core/source/usage.ts';
import type { Task } from './candidate.ts';
import { type Editable, openFile, partOf, type Spot, spotAt } from './documents.ts';
import { carry } from './patch.ts';
import { changedKeys, imageNameOf, withImage, withLiterals } from './settings.ts';
import type { SourceEdit } from './source-edit.ts';
import { type Spell, SPELLINGS } from './spelling.ts';

/** The place in a file that sets one value of the rendered object. */
interface Line {
  pointer: string;
  path: string;
  file: Editable<string>;
  span: Span;
}

const VALUES_PER_FILE = 3;

/** Nothing for a chart's value, or one in the reconciler. */
export async function lineOf({ inputs }: Task, origins: Origins, pointer: string): Promise<Line | undefined> {
  const origin = origins.get(pointer);
  if (!origin || !('file' in origin) || !origin.span || origin.valuesKey !== undefined) return undefined;
  const file = await openFile(inputs, origin.repository, origin.file);
  return file && { pointer, path: origin.file, file, span: origin.span };
}

/** The values that the change alters or, for an addition, those that are nearest to it. */
function pointersNear({ rendered, wanted, fix, change, steps }: Task, origins: Origins): string[] {
  const traced = [...origins.keys()];
  const within = (length: number): string[] =>
    traced.filter((pointer) => pointerWithin(pointer, toPointer(steps.slice(0, length))));
  if (locate(rendered, fix.shape, change.path)) {
    const isKept = (pointer: string): boolean =>
      equal(valueAtSteps(rendered, fromPointer(pointer)), valueAtSteps(wanted, fromPointer(pointer)));
    const altered = within(steps.length).filter((pointer) => change.op === 'remove' || !isKept(pointer));
    return altered.length > 0 ? altered : within(steps.length);
  }
  // The position of a new item is that of another one in the render.
  const known = change.path.findIndex(
    (_, index) => !locate(rendered, fix.shape, change.path.slice(0, index + 1)),
  );
  for (let length = known; length > 0; length--) if (within(length).length > 0) return within(length);
  return [];
}

/** A file of a generator: one of `KEY=value` lines, or one that is a whole value. */
function inGeneratorFile(task: Task, { pointer, file, span }: Line, spell: Spell): SourceEdit[] | undefined {
  const text = file.value;
  const [, own = ''] = fromPointer(pointer);
  const changes = changedKeys(task);
  if (changes.length === 0 || pointer !== toPointer(['data', own])) return undefined;
  if (span.start === 0 && span.end === text.length) {
    const { before, after } = changes.find(({ key }) => key === own) ?? {};
    return after === undefined ? [] : file.write(spell(after, text, before) as string);
  }
  if (!text.slice(0, span.start).endsWith(`${own}=`)) return undefined;
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  let lines = text.split(/(?<=\n)/);
  for (const { key, before, after } of changes) {
    const index = lines.findLastIndex((line) => line.trimStart().startsWith(`${key}=`));
    const [, head = `${key}=`, written, end = lineBreak] =
      /^([^=]*=)(.*)([^]*)$/.exec(lines[index] ?? '') ?? [];
    const line = after === undefined ? '' : head + (spell(after, written, before) as string) + end;
    if (index >= 0) lines = lines.with(index, line);
    else if (line)
      lines = [...lines, lines.at(-1)?.endsWith('\n') ? line : lineBreak + line.slice(0, -end.length)];
  }
  return file.write(lines.join(''));
}

function inSettings(task: Task, { pointer }: Line, { document, steps }: Spot, spell: Spell): SourceEdit[] {
  const generatorAt = steps.indexOf('configMapGenerator');
  if (generatorAt >= 0) {
    const generator = partOf(document, steps.slice(0, generatorAt + 2));
    return changedKeys(task).length > 0 ? generator.write(withLiterals(generator.value, task, spell)) : [];
  }
  if (pointer !== toPointer(task.steps)) return [];
  const [rendered, wanted] = [task.rendered, task.wanted].map((object) => valueAtSteps(object, task.steps));
  const [field, entry] = [partOf(document, steps), partOf(document, steps.slice(0, -1))];
  if (typeof rendered === 'string' && typeof wanted === 'string') {
    if (steps.at(-3) === 'images' || steps.at(-2) === 'imageTag')
      return entry.write(withImage(entry.value, rendered, wanted));
    if (steps.at(-2) === 'images' && typeof field.value === 'string') {
      const selected = /^(.*?)=/.exec(field.value)?.[1] ?? imageNameOf(field.value);
      return field.write(selected === imageNameOf(wanted) ? wanted : `${selected}=${wanted}`);
    }
  }
  const key = steps.at(-1) ?? '';
  const delta = {
    rendered: { [key]: rendered ?? null },
    wanted: wanted === undefined ? {} : { [key]: wanted },
    shape: {},
  };
  return entry.write(carry(entry.value, delta, { spell }) ?? {});
}

/** An operation of a JSON patch, whose value is the rendered object's from some depth on. */
function inOperation(task: Task, { pointer }: Line, { document, steps }: Spot, spell: Spell): SourceEdit[] {
  const { rendered, wanted, fix } = task;
  const [index = '', field, ...inside] = steps;
  if (field !== 'value' || !Array.isArray(document.value)) return [];
  const outer = fromPointer(pointer).slice(0, fromPointer(pointer).length - inside.length);
  const path = pathAt(rendered, fix.shape, outer);
  const rest = outer.slice(path.length);
  const [before, after] = [locate(rendered, fix.shape, path), locate(wanted, fix.shape, path)];
  const delta = {
    rendered: valueAtSteps(before?.value, rest),
    wanted: valueAtSteps(after?.value, rest),
    shape: (rest.length === 0 && before?.shape) || {},
  };
  const written = partOf(document, [index, field]);
  const value = carry(written.value, delta, { spell });
  if (value !== undefined) return written.write(value);
  const others = document.value.toSpliced(Number(index), 1);
  return others.length > 0 ? document.write(others) : [];
}

/** A manifest, which may be an item of a List, or a strategic merge patch. */
function inManifest({ rendered, wanted, fix }: Task, { document, steps }: Spot, spell: Spell): SourceEdit[] {
  const isList = stringAt(document.value, 'kind')?.endsWith('List') && steps[0] === 'items';
  const manifest = isList ? partOf(document, steps.slice(0, 2)) : document;
  if (member(manifest.value, 'kind') === undefined) return [];
  return manifest.write(carry(manifest.value, { rendered, wanted, shape: fix.shape }, { spell }) ?? {});
}

function editsAt(task: Task, line: Line, spot: Spot | undefined, spell: Spell): SourceEdit[] {
  const ofGenerator = inGeneratorFile(task, line, spell);
  if (ofGenerator || !spot) return ofGenerator ?? [];
  const written: Json = spot.document.value;
  if (!spot.isInline && isSettings(line.path, written)) return inSettings(task, line, spot, spell);
  return Array.isArray(written) ? inOperation(task, line, spot, spell) : inManifest(task, spot, spell);
}

/** Changes the line that sets the field. A new field goes beside its neighbours, or into the object's own manifest. */
export async function* proposeLines(task: Task): AsyncIterable<SourceEdit> {
  if (task.recipe.repositories.length === 0) return;
  const origins = await task.origins();
  const near = pointersNear(task, origins);
  const fileOf = (pointer: string): string | undefined => {
    const origin = origins.get(pointer);
    return origin && 'file' in origin ? origin.file : undefined;
  };
  const isOwn = (pointer: string): boolean => fileOf(pointer) === fileOf('/metadata/name');
  const isSet = task.change.op === 'set' && origins.has(toPointer(task.steps));
  const pointers = [
    ...near.filter(isOwn),
    ...near.filter((each) => !isOwn(each)),
    ...(isSet ? [] : ['/metadata/name']),
  ];

  const seen = new Map<string | undefined, number>();
  for (const pointer of pointers) {
    // A file's first values and its name stand for the rest, which would nearly always give the same edit.
    seen.set(fileOf(pointer), (seen.get(fileOf(pointer)) ?? 0) + 1);
    if ((seen.get(fileOf(pointer)) ?? 0) > VALUES_PER_FILE && pointer !== '/metadata/name') continue;
    const line = await lineOf(task, origins, pointer);
    if (!line) continue;
    const spot = spotAt(line.file, line.span);
    for (const spell of SPELLINGS) yield* editsAt(task, line, spot, spell);
  }
}
