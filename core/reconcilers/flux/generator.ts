import { Failure } from '#core/api/failure.ts';
import { type Json, type JsonObject, listAt, member } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import {
  KUSTOMIZATION_NAMES,
  type KustomizationFile,
  presentFolders,
  readKustomization,
  withNamed,
} from '#core/source/kustomization.ts';
import { baseNameOf, below, folderOf, foldersAbove, resolvePath } from '#core/source/paths.ts';

/** For a folder with no kustomization: its YAML files at any depth, but a folder that has one as a whole. */
async function generate(files: Files, folder: string): Promise<KustomizationFile> {
  const paths = (await files.list(folder)).map((path) => below(folder, path));
  if (paths.length === 0) {
    throw new Failure(
      'invalid',
      `The source has no folder ${folder || '.'} at this revision. Check the Kustomization's spec.path.`,
    );
  }
  const bases = new Set(paths.filter((path) => KUSTOMIZATION_NAMES.includes(baseNameOf(path))).map(folderOf));
  const resources = paths.flatMap(
    (path) => foldersAbove(path).find((above) => bases.has(above)) ?? (/\.ya?ml$/.test(path) ? path : []),
  );
  return {
    path: resolvePath(folder, 'kustomization.yaml'),
    // Kustomize refuses a kustomization that says nothing.
    content:
      resources.length > 0
        ? { resources: [...new Set(resources)].toSorted().map((path) => `./${path}`) }
        : { namespace: '_placeholder' },
  };
}

/** The kustomization that Flux builds: the folder's own or a generated one, with the settings of `spec` added. */
export async function kustomizationFor(
  spec: JsonObject,
  files: Files,
  folder: string,
): Promise<KustomizationFile> {
  const own = await readKustomization(files, folder);
  const { path, content } = own ?? (await generate(files, folder));
  const fallbackMetadata =
    own && listAt(content, 'resources').length === 0 ? ['originAnnotations'] : undefined;
  const named = listAt(spec, 'components');
  const components =
    spec.ignoreMissingComponents === true ? await presentFolders(named, files, folder) : named;
  const settings = {
    namespace: member(spec, 'targetNamespace'),
    namePrefix: member(spec, 'namePrefix'),
    nameSuffix: member(spec, 'nameSuffix'),
    patches: [...listAt(content, 'patches'), ...listAt(spec, 'patches')],
    components: [...listAt(content, 'components'), ...components],
    images: withNamed(listAt(content, 'images'), listAt(spec, 'images')),
    buildMetadata: listAt(spec, 'buildMetadata').length > 0 ? spec.buildMetadata : fallbackMetadata,
  };
  const given = Object.entries(settings).filter((entry): entry is [string, Json] => entry[1] !== undefined);
  return { path, content: { ...content, ...Object.fromEntries(given) } };
}
