import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { stringifyJson } from '#core/json/text.ts';
import { equal, type JsonObject, listAt, objectAt, stringAt, withValue } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { releaseRecipe } from '#core/reconcilers/helm/recipe.ts';
import { readRelease } from '#core/reconcilers/helm/storage.ts';
import { overlaid } from '#core/reconcilers/helm/values.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { NO_FILES, withEdits } from '#core/source/files.ts';
import type { Programs, Recipe } from '#core/source/recipe.ts';

const LONGEST_NAME = 53;
const HASH_LENGTH = 12;

/** The status says where the release is. The spec says where it will be, which may be elsewhere. */
function storageOf(reconciler: JsonObject): { name: string; namespace: string } {
  const own = refOf(reconciler);
  const { spec, status } = reconciler;
  const target = stringAt(spec, 'targetNamespace');
  const name =
    stringAt(listAt(status, 'history')[0], 'name') ||
    stringAt(spec, 'releaseName') ||
    (target ? `${target}-${own.name}` : own.name);
  const hash = bytesToHex(sha256(utf8ToBytes(name))).slice(0, HASH_LENGTH);
  return {
    name: name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - HASH_LENGTH - 1)}-${hash}` : name,
    namespace:
      stringAt(status, 'storageNamespace') || stringAt(spec, 'storageNamespace') || (own.namespace ?? ''),
  };
}

/** `spec.values` wins over `valuesFrom`, except over an entry with a `targetPath`. */
function inlineValues({ spec }: JsonObject): JsonObject {
  return listAt(spec, 'valuesFrom')
    .flatMap((entry) => stringAt(entry, 'targetPath') ?? [])
    .map((path) => path.replace(/\[.*/, '').split(/(?<!\\)\./))
    .map((keys) => keys.map((key) => key.replaceAll('\\', '')))
    .reduce((values, keys) => withValue(values, keys, undefined), objectAt(spec, 'values'));
}

async function postRender(
  rendered: JsonObject[],
  { spec }: JsonObject,
  programs: Programs,
): Promise<JsonObject[]> {
  let objects = rendered;
  for (const renderer of listAt(spec, 'postRenderers')) {
    const kustomization = {
      resources: ['rendered.yaml'],
      patches: listAt(renderer, 'kustomize', 'patches'),
      images: listAt(renderer, 'kustomize', 'images'),
    };
    const texts = new Map([
      ['kustomization.yaml', stringifyJson(kustomization)],
      ['rendered.yaml', objects.map((object) => stringifyJson(object)).join('\n---\n')],
    ]);
    objects = await programs.kustomize(withEdits(NO_FILES, texts), '');
  }
  return objects.map((object) => overlaid(object, { metadata: objectAt(spec, 'commonMetadata') }));
}

/** The release has what `valuesFrom` gave, so none of its ConfigMaps and Secrets is read. */
export async function helmReleaseRecipe(reconciler: JsonObject, lookup: Lookup): Promise<Recipe> {
  const { name, namespace } = storageOf(reconciler);
  // A remote release is stored beside its objects.
  const cluster = lookup.managed?.() ?? lookup;
  const release = await readRelease(name, namespace, cluster);
  if (!equal(overlaid(release.config, inlineValues(reconciler)), release.config)) {
    release.warnings.push(
      `HelmRelease ${refOf(reconciler).name} has values that revision ${release.revision} of its release lacks. Its next upgrade may change more than is shown here.`,
    );
  }
  const installer = { tool: 'flux', reconciler, valuesOf: inlineValues, postRender };
  const recipe = releaseRecipe(release, cluster, installer);
  return {
    ...recipe,
    fields: { chart: /^spec\/values$/ },
    version: `${recipe.version} ${stringifyJson(reconciler.spec)}`,
  };
}
