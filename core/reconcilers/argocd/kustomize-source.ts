import { Failure } from '#core/api/failure.ts';
import { equal, type Json, type JsonObject, listAt, member, objectAt, stringAt } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import {
  presentFolders,
  readKustomization,
  withKustomization,
  withNamed,
} from '#core/source/kustomization.ts';

// Argo CD puts a source's `kustomize` settings into the kustomization with `kustomize edit`.

type Expand = (text: string) => string;

const IMAGE = /^(?:(?<name>[^=]*)=)?(?<image>.*?)(?::(?<newTag>[\w.-]*|\*))?(?:@(?<digest>.*))?$/s;

/** From "name=newName:tag@digest", where most parts may be left out, and `*` keeps that of the file's entry. */
function imageEntry(text: string, own: Json[]): JsonObject {
  const { name: replaced, image = '', newTag, digest } = IMAGE.exec(text)?.groups ?? {};
  const name = replaced ?? image;
  const before = own.find((entry) => stringAt(entry, 'name') === name);
  const parts = Object.entries({ name, newName: replaced && image, newTag, digest }).flatMap(
    ([key, part]) => {
      const value = part === '*' ? stringAt(before, key) : part;
      return value ? [[key, value] as const] : [];
    },
  );
  return Object.fromEntries(parts);
}

function withImages(own: Json[], added: string[]): Json[] {
  if (added.length === 0) return own;
  const nameOf = (entry: Json): string => stringAt(entry, 'name') ?? '';
  const images = withNamed(
    own,
    added.map((text) => imageEntry(text, own)),
  );
  return images.toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
}

const expanded = (map: JsonObject, expand: Expand): JsonObject =>
  Object.fromEntries(
    Object.entries(map).map(([key, value]) => [key, typeof value === 'string' ? expand(value) : value]),
  );

function labelsOf(content: JsonObject, settings: JsonObject, expand: Expand): JsonObject {
  const pairs = expanded(objectAt(settings, 'commonLabels'), expand);
  if (Object.keys(pairs).length === 0) return {};
  if (settings.labelWithoutSelector !== true)
    return { commonLabels: { ...objectAt(content, 'commonLabels'), ...pairs } };
  return {
    labels: [
      ...listAt(content, 'labels'),
      { pairs, includeTemplates: settings.labelIncludeTemplates === true },
    ],
  };
}

/** The files, with the settings written into the folder's kustomization. */
export async function withSettings(
  settings: JsonObject,
  files: Files,
  folder: string,
  expand: Expand,
): Promise<Files> {
  const own = await readKustomization(files, folder);
  if (!own)
    throw new Failure(
      'invalid',
      `There is no kustomization in ${folder || 'the root'} at this revision. Check the Application's path.`,
    );
  const { path, content } = own;
  const names = ['namePrefix', 'nameSuffix', 'namespace'].flatMap((key) =>
    settings[key] ? [[key, settings[key]] as const] : [],
  );
  const images = listAt(settings, 'images').filter((image) => typeof image === 'string');
  const replicas = listAt(settings, 'replicas').map((entry) => ({
    ...objectAt(entry),
    count: Number(member(entry, 'count')),
  }));
  const annotations = objectAt(settings, 'commonAnnotations');
  const named = listAt(settings, 'components').filter(
    (added) => !listAt(content, 'components').some((other) => equal(other, added)),
  );
  const components =
    settings.ignoreMissingComponents === true ? await presentFolders(named, files, folder) : named;
  return withKustomization(files, {
    path,
    content: {
      ...content,
      ...Object.fromEntries(names),
      ...labelsOf(content, settings, expand),
      commonAnnotations: {
        ...objectAt(content, 'commonAnnotations'),
        ...(settings.commonAnnotationsEnvsubst === true ? expanded(annotations, expand) : annotations),
      },
      images: withImages(listAt(content, 'images'), images.map(expand)),
      replicas: withNamed(listAt(content, 'replicas'), replicas),
      patches: [...listAt(content, 'patches'), ...listAt(settings, 'patches')],
      components: [...listAt(content, 'components'), ...components],
    },
  });
}
