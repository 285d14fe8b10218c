import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { stringifyJson } from '#core/json/text.ts';
import { dig, equal, type JsonObject, listAt, objectAt, stringAt, withValue } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { type Installer, releaseRecipe } from '#core/reconcilers/helm/recipe.ts';
import { readRelease } from '#core/reconcilers/helm/storage.ts';
import { overlaid } from '#core/reconcilers/helm/values.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { NO_FILES, withEdits } from '#core/source/files.ts';
import type { Programs, Recipe } from '#core/source/recipe.ts';

const LONGEST_NAME = 53;
const HASH_LENGTH = 12;

/** The status says where the release is. The spec says where it will be, which may be elsewhere. */
export function storageOf(reconciler: JsonObject): { name: string; namespace: string } {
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
export function inlineValues({ spec }: JsonObject): JsonObject {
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

/** It joins the last post-renderer, unless that has `images`, which come after its patches. */
function withPatch(reconciler: JsonObject, patch: JsonObject): JsonObject {
  const renderers = listAt(reconciler, 'spec', 'postRenderers');
  const last = objectAt(renderers.at(-1));
  const joins = renderers.length > 0 && listAt(last, 'kustomize', 'images').length === 0;
  const [others, own] = joins ? [renderers.slice(0, -1), last] : [renderers, {}];
  const patched = withValue(own, ['kustomize', 'patches'], [...listAt(own, 'kustomize', 'patches'), patch]);
  return withValue(reconciler, ['spec', 'postRenderers'], [...others, patched]);
}

/** The release has what `valuesFrom` gave, so none of its ConfigMaps and Secrets is read. */
export async function helmReleaseRecipe(reconciler: JsonObject, lookup: Lookup): Promise<Recipe> {
  const { name, namespace } = storageOf(reconciler);
  // A remote release is stored beside its objects.
  const cluster = lookup.managed?.() ?? lookup;
  const release = await readRelease(name, namespace, cluster);
  const values = inlineValues(reconciler);
  const isBehind = !equal(overlaid(release.config, values), release.config);
  if (isBehind) {
    release.warnings.push(
      `HelmRelease ${refOf(reconciler).name} has values that revision ${release.revision} of its release lacks. Its next upgrade may change more than is shown here.`,
    );
  }
  const installer: Installer = {
    tool: 'flux',
    reconciler,
    valuesOf: inlineValues,
    valuesPlace: { in: 'map', steps: ['spec', 'values'] },
    valuesAdvice: `Add these to spec.values of HelmRelease ${refOf(reconciler).name}, where that is declared.`,
    postRender,
  };
  const recipe: Recipe = {
    ...releaseRecipe(release, cluster, installer),
    fields: { chart: /^spec\/values$/ },
  };
  const version = `${recipe.version} ${stringifyJson(reconciler.spec)}`;
  // The release does not tell which post-renderers it has been through, so all count as new where it agrees with the chart.
  const unpatched = { ...installer, reconciler: withValue(reconciler, ['spec', 'postRenderers'], undefined) };
  const mayLackPatches =
    dig(reconciler, 'spec', 'suspend') === true && listAt(reconciler, 'spec', 'postRenderers').length > 0;
  let pending: Recipe | undefined;
  const upcoming: Recipe = {
    ...recipe,
    version: `${version} upcoming`,
    values: overlaid(recipe.values ?? {}, values),
    render(inputs) {
      pending ??= mayLackPatches ? releaseRecipe(release, cluster, unpatched) : recipe;
      return pending.render({ ...inputs, values: overlaid(values, inputs.values ?? {}) });
    },
  };
  return { ...recipe, withPatch, version, upcoming: isBehind || mayLackPatches ? upcoming : undefined };
}
