import { canonicalJson } from '#core/json/text.ts';
import { type JsonObject, listAt, objectAt, stringAt, withValue } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { withKustomization } from '#core/source/kustomization.ts';
import { fromRoot } from '#core/source/paths.ts';
import type { Recipe } from '#core/source/recipe.ts';
import { readArtifact } from './artifact.ts';
import { KUSTOMIZE_GROUP } from './common.ts';
import { kustomizationFor } from './generator.ts';
import { readVariables, substitute } from './post-build.ts';

const folderBuiltBy = (kustomization: JsonObject): string =>
  fromRoot(stringAt(kustomization, 'spec', 'path'));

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
