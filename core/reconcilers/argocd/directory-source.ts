import picomatch from 'picomatch';
import { Failure, isFailure } from '#core/api/failure.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import { documentsIn, objectsAmong, refuseEncrypted } from '#core/source/manifests.ts';
import { below } from '#core/source/paths.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';

/** In Argo CD's patterns, `*` also matches `/`. */
const matches = (path: string, pattern: string): boolean =>
  picomatch.isMatch(path, pattern, { bash: true, dot: true, nonegate: true, noextglob: true });

async function manifestsIn(files: Files, path: string): Promise<JsonObject[]> {
  if (path.endsWith('.jsonnet'))
    throw new Unrenderable(
      'invalid',
      `${path} is Jsonnet, which Kadastre does not run. See what it sets with \`argocd app manifests\`.`,
    );
  const bytes = await files.read(path);
  if (!bytes)
    throw new Failure(
      'invalid',
      `${path} is a link that leads to no file of the repository, so it is not read.`,
    );
  const text = new TextDecoder().decode(bytes);
  if (text.includes('+argocd:skip-file-rendering')) return [];
  refuseEncrypted(path, bytes);
  try {
    return objectsAmong(documentsIn(path, bytes)).filter(
      (object) => stringAt(object, 'kind') && stringAt(object, 'apiVersion'),
    );
  } catch (error) {
    // Argo CD passes over a broken file, unless it looks like a manifest.
    if (isFailure(error, 'invalid') && !['apiVersion', 'kind', 'metadata'].every((key) => text.includes(key)))
      return [];
    throw error;
  }
}

/** The manifests of a plain folder, by the settings under a source's `directory`. */
export async function renderDirectory(
  settings: JsonObject,
  files: Files,
  folder: string,
): Promise<JsonObject[]> {
  const [include, exclude] = [stringAt(settings, 'include'), stringAt(settings, 'exclude')];
  const paths = await files.list(folder);
  if (paths.length === 0)
    throw new Failure(
      'invalid',
      `The repository has no folder ${folder || '.'} at this revision. Check the Application's path.`,
    );
  const chosen = paths.toSorted().filter((path) => {
    const name = below(folder, path);
    return (
      /\.(ya?ml|json|jsonnet)$/.test(name) &&
      (settings.recurse === true || !name.includes('/')) &&
      !(exclude && matches(name, exclude)) &&
      (!include || matches(name, include))
    );
  });
  return (await Promise.all(chosen.map((path) => manifestsIn(files, path)))).flat();
}
