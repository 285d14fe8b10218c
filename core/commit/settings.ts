import { type Json, type JsonObject, listAt, objectAt, stringAt, withValue } from '#core/json/value.ts';
import { baseNameOf } from '#core/source/paths.ts';
import type { Task } from './candidate.ts';
import type { Spell } from './spelling.ts';

// The entries of a kustomization that set one kind of field: an image, or a key of a generated ConfigMap.

const IMAGE = /^(?<newName>.*?)(?::(?<newTag>[\w.-]*))?(?:@(?<digest>.*))?$/s;

const partsOf = (image: string): Record<string, string | undefined> => IMAGE.exec(image)?.groups ?? {};

export const imageNameOf = (image: string): string => partsOf(image).newName ?? image;

/** An entry of `images` that gives `wanted`, where the build gives `rendered`. */
export function withImage(entry: Json, rendered: string, wanted: string): JsonObject {
  const [before, after] = [partsOf(rendered), partsOf(wanted)];
  const isRenamed = before.newName !== after.newName;
  const newName = after.newName === stringAt(entry, 'name') ? undefined : after.newName;
  const named = isRenamed ? withValue(objectAt(entry), ['newName'], newName) : objectAt(entry);
  if (before.newTag === after.newTag && before.digest === after.digest) return named;
  return withValue(withValue(named, ['newTag'], after.newTag), ['digest'], after.digest);
}

/** The keys of a ConfigMap's data that the task changes. */
export function changedKeys({ rendered, wanted }: Task): { key: string; before?: string; after?: string }[] {
  if (rendered.kind !== 'ConfigMap') return [];
  return Object.keys({ ...objectAt(rendered, 'data'), ...objectAt(wanted, 'data') })
    .map((key) => ({ key, before: stringAt(rendered, 'data', key), after: stringAt(wanted, 'data', key) }))
    .filter(({ before, after }) => before !== after);
}

/** An entry of `configMapGenerator` with the task's keys as literals, or without those that it removes. */
export function withLiterals(generator: Json, task: Task, spell: Spell): JsonObject {
  let result = objectAt(generator);
  const textsAt = (list: string): string[] =>
    listAt(result, list).filter((entry) => typeof entry === 'string');
  const put = (list: string, entries: string[]): void => {
    if (entries.length > 0 || textsAt(list).length > 0)
      result = withValue(result, [list], entries.length > 0 ? entries : undefined);
  };
  for (const { key, before, after } of changedKeys(task)) {
    const literals = textsAt('literals');
    const index = literals.findIndex((literal) => literal.startsWith(`${key}=`));
    const [, quote = '', written] = /^[^=]*=(["']?)(.*)\1$/s.exec(literals[index] ?? '') ?? [];
    const added =
      after === undefined ? [] : [`${key}=${quote}${spell(after, written, before) as string}${quote}`];
    put('literals', index < 0 ? [...literals, ...added] : literals.toSpliced(index, 1, ...added));
    const keyOfFile = (entry: string): string => /^(.*?)=/.exec(entry)?.[1] ?? baseNameOf(entry);
    if (after === undefined)
      put(
        'files',
        textsAt('files').filter((entry) => keyOfFile(entry) !== key),
      );
  }
  return result;
}
