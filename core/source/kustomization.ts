import { Failure } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import { isObject, type Json, type JsonObject, stringAt } from '#core/json/value.ts';
import { type Files, withEdits } from './files.ts';
import { documentsIn } from './manifests.ts';
import { resolvePath } from './paths.ts';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export interface KustomizationFile {
  path: string;
  content: JsonObject;
}

export async function readKustomization(
  files: Files,
  folder: string,
): Promise<KustomizationFile | undefined> {
  for (const name of KUSTOMIZATION_NAMES) {
    const path = resolvePath(folder, name);
    const bytes = await files.read(path);
    if (!bytes) continue;
    const [content = {}] = documentsIn(path, bytes);
    if (!isObject(content))
      throw new Failure('invalid', `${path} is not a kustomization. Correct it in Git.`);
    return { path, content };
  }
  return undefined;
}

/** Reconcilers add their settings by rewriting the kustomization in their own copy of the files. */
export const withKustomization = (files: Files, { path, content }: KustomizationFile): Files =>
  withEdits(files, new Map([[path, stringifyJson(content)]]));

/** A list such as `images`, in which each added entry takes the place of the one with its name. */
export function withNamed(own: Json[], added: Json[]): Json[] {
  const entries = [...own];
  for (const entry of added) {
    const index = entries.findIndex((other) => stringAt(other, 'name') === stringAt(entry, 'name'));
    entries[index < 0 ? entries.length : index] = entry;
  }
  return entries;
}

/** Those of these paths from a folder that lead to a folder. */
export async function presentFolders(paths: Json[], files: Files, folder: string): Promise<string[]> {
  const named = paths.filter((path) => typeof path === 'string');
  const contents = await Promise.all(named.map((path) => files.list(resolvePath(folder, path))));
  return named.filter((_, index) => contents[index]?.length);
}
