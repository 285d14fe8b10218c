import { canonicalJson } from '#core/json/text.ts';
import { type JsonObject, listAt, objectAt, stringAt, withValue } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { withKustomization } from '#core/source/kustomization.ts';
import { fromRoot, resolvePath } from '#core/source/paths.ts';
import type { Deployed, Reading, Recipe } from '#core/source/recipe.ts';
import { readArtifact } from './artifact.ts';
import { KUSTOMIZE_GROUP } from './common.ts';
import { kustomizationFor } from './generator.ts';
import { readVariables, substitute } from './post-build.ts';

const folderBuiltBy = (kustomization: JsonObject): string =>
  fromRoot(stringAt(kustomization, 'spec', 'path'));

/** A Kustomization names no URL, so it reads the same repository only if it names the same source. */
export function readByKustomization(kustomization: JsonObject, known: Deployed): Reading[] {
  const { reconciler, recipe, repository } = known;
  const [source, other] = [kustomization, reconciler].map((each) => objectAt(each, 'spec', 'sourceRef'));
  if (source?.kind !== other?.kind || source?.name !== other?.name) return [];
  const named = folderBuiltBy(kustomization);
  const inRepository = source?.kind === 'GitRepository' ? named : undefined;
  const folder = named === folderBuiltBy(reconciler) ? recipe.path : inRepository;
  if (folder === undefined || repository.url !== recipe.repositories[0]?.url) return [];
  const components = listAt(kustomization, 'spec', 'components').filter((path) => typeof path === 'string');
  return ['.', ...components].map((path) => ({ path: resolvePath(folder, path) }));
}

/** Flux adds `commonMetadata` and its own labels after the build, so they reach no Pod template or selector. */
function withMetadata(object: JsonObject, kustomization: JsonObject): JsonObject {
  const { name, namespace = '' } = refOf(kustomization);
  const merged = (map: string): JsonObject => ({
    ...objectAt(object, 'metadata', map),
    ...objectAt(kustomization, 'spec', 'commonMetadata', map),
  });
  const labels = {
    ...merged('labels'),
    [`${KUSTOMIZE_GROUP}/name`]: name,
    [`${KUSTOMIZE_GROUP}/namespace`]: namespace,
  };
  const annotations = merged('annotations');
  const labelled = withValue(object, ['metadata', 'labels'], labels);
  return withValue(
    labelled,
    ['metadata', 'annotations'],
    Object.keys(annotations).length > 0 ? annotations : undefined,
  );
}

export async function kustomizationRecipe(kustomization: JsonObject, lookup: Lookup): Promise<Recipe> {
  const [artifact, stored] = await Promise.all([
    readArtifact(kustomization, lookup),
    readVariables(kustomization, lookup),
  ]);
  return {
    tool: 'flux',
    repositories: artifact.repositories,
    path: artifact.locate(folderBuiltBy(kustomization)),
    version: canonicalJson([artifact.version, stored.version]),
    fields: { value: /^spec\/(targetNamespace|postBuild\/substitute\/[^/]+)$/ },
    secretValues: stored.secretValues,
    withPatch: (reconciler, patch) =>
      withValue(reconciler, ['spec', 'patches'], [...listAt(reconciler, 'spec', 'patches'), patch]),
    async render(inputs) {
      const { reconciler, programs } = inputs;
      const [files, folder] = [await artifact.files(inputs), folderBuiltBy(reconciler)];
      const generated = await kustomizationFor(objectAt(reconciler, 'spec'), files, folder);
      const built = await programs.kustomize(withKustomization(files, generated), folder);
      return substitute(built, objectAt(reconciler, 'spec', 'postBuild'), stored.variables).map((object) =>
        withMetadata(object, reconciler),
      );
    },
  };
}
