import { encode } from 'js-base64';
import { Failure, isFailure } from '#core/api/failure.ts';
import {
  equal,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  omit,
  scalarsIn,
  stringAt,
  withValue,
} from '#core/json/value.ts';
import { groupKindOf, refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { isSecret, SHORTEST_COPY, spellings } from '#core/secrets/mask.ts';
import { objectsAmong } from '#core/source/manifests.ts';
import type { Inputs, Programs, Recipe, ValuesLayer, ValuesPlace } from '#core/source/recipe.ts';
import { readYamlDocuments } from '#core/yaml/read.ts';
import type { Release } from './storage.ts';
import { chartFiles, templatesOf, unrenderedReaders } from './stored-chart.ts';
import { differing, overlaid, withChange } from './values.ts';

/** A tool that installs through Helm, and whose own object adds to the release. */
export interface Installer {
  tool: string;
  reconciler: JsonObject;
  /** The values that this version of the reconciler sets in the open. */
  valuesOf(reconciler: JsonObject): JsonObject;
  valuesPlace: ValuesPlace;
  valuesAdvice: string;
  postRender(objects: JsonObject[], reconciler: JsonObject, programs: Programs): Promise<JsonObject[]>;
}

/** The stored chart, rendered again with nothing changed. Objects are by their kind, namespace and name. */
interface Baseline {
  objects: JsonObject;
  /** What follows Helm's part of a render. */
  finish(objects: JsonObject[], reconciler: JsonObject): Promise<JsonObject>;
}

export function storedObjects({ name, manifest }: Release): JsonObject[] {
  try {
    return objectsAmong(readYamlDocuments(manifest).map(({ value }) => value));
  } catch (error) {
    if (!isFailure(error)) throw error;
    // The parser's words may quote a Secret.
    const why = error.code === 'too-large' ? error.message : `Try "helm get manifest ${name}".`;
    throw new Failure(error.code, `The manifest of the Helm release ${name} cannot be read. ${why}`);
  }
}

/** Each container's image, also as its name and its tag, and its resources. No password is kept there. */
function containerFacts(value: Json): Json[] {
  if (!isObject(value)) return [];
  const own = [...listAt(value, 'containers'), ...listAt(value, 'initContainers')].flatMap((container) => {
    const image = stringAt(container, 'image') ?? '';
    return [image, ...image.split(/:(?=[^:/]*$)/), ...scalarsIn(objectAt(container, 'resources'))];
  });
  return [...own, ...Object.values(value).flatMap(containerFacts)];
}

export function secretValuesOf({ config }: Release, objects: JsonObject[], open: JsonObject): string[] {
  const shown = new Set([...scalarsIn(open), ...objects.flatMap(containerFacts)]);
  const values = scalarsIn(config)
    .filter((value) => !shown.has(value))
    .flatMap((value) => {
      const text = String(value);
      // A long number may be a password, and a short one is a count or a port.
      if (text.length >= SHORTEST_COPY) return [text, encode(text)];
      return typeof value === 'string' && value ? [value] : [];
    });
  return [...new Set([...values, ...spellings(objects.filter(isSecret))])];
}

/** Helm adds these as it applies, so the stored manifest lacks them. */
export async function asApplied(object: JsonObject, release: Release, lookup: Lookup): Promise<JsonObject> {
  const ref = refOf(object);
  const isNamespaced = (await lookup.served(ref))?.namespaced ?? true;
  const namespace = isNamespaced ? ref.namespace || release.namespace : undefined;
  return overlaid(withValue(object, ['metadata', 'namespace'], namespace), {
    metadata: {
      labels: { 'app.kubernetes.io/managed-by': 'Helm' },
      annotations: {
        'meta.helm.sh/release-name': release.name,
        'meta.helm.sh/release-namespace': release.namespace,
      },
    },
  });
}

/**
 * The stored manifest is the truth, and takes no program to read. Rendering the stored chart does not give it again:
 * the subcharts are missing, and a template may be random or ask the cluster. So for other inputs the chart is
 * rendered with and without their change, and the difference is carried into the manifest wherever the render
 * without it agrees with the manifest.
 */
export function releaseRecipe(release: Release, lookup: Lookup, installer?: Installer): Recipe {
  const stored = storedObjects(release);
  const open = installer?.valuesOf(installer.reconciler) ?? {};
  const byId = (objects: JsonObject[]): JsonObject =>
    Object.fromEntries(
      objects.map((object) => {
        const { namespace, name } = refOf(object);
        return [`${groupKindOf(object)} ${namespace || release.namespace} ${name}`, object];
      }),
    );

  function template(programs: Programs, values: JsonObject): Promise<JsonObject[]> {
    const kinds = stored.map(refOf).flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]);
    return programs.helm({
      chart: { files: chartFiles(release.chart), folder: '' },
      release: release.name,
      namespace: release.namespace,
      values: [values],
      apiVersions: [...new Set(kinds)],
      isUpgrade: release.revision > 1,
      isSecret: true,
    });
  }

  async function renderBaseline(programs: Programs): Promise<Baseline> {
    const templated = await template(programs, release.config);
    const made = byId(templated);
    // A post-renderer's patch fails if its object is not there.
    const missing = Object.entries(byId(stored)).flatMap(([id, object]) => (made[id] ? [] : [object]));
    const finish = async (objects: JsonObject[], reconciler?: JsonObject): Promise<JsonObject> => {
      const all = [...objects, ...missing.filter(isObject)];
      return byId(installer && reconciler ? await installer.postRender(all, reconciler, programs) : all);
    };
    return { finish, objects: await finish(templated, installer?.reconciler) };
  }
  let baseline: Promise<Baseline> | undefined;

  const { config } = release;
  const templates = (): string[] => templatesOf(release.chart).map(([, text]) => text);

  function configFor({ reconciler, values = {} }: Inputs): JsonObject {
    const inline = installer?.valuesOf(reconciler) ?? {};
    const installed = overlaid(withChange(config, open, inline), differing(open, inline));
    return overlaid(installed, differing(config, values));
  }

  const layersOf = ({ reconciler, values = {} }: Inputs): ValuesLayer[] => [
    { values: objectAt(release.chart, 'values'), isDefaults: true },
    { values: withChange(config, open, {}), maybeSecret: true },
    ...(installer ? [{ values: installer.valuesOf(reconciler), place: installer.valuesPlace }] : []),
    { values, place: { in: 'release' } },
  ];

  function unrendered(inputs: Inputs): string[] {
    const changed = configFor(inputs);
    const keys = Object.keys({ ...config, ...changed }).filter((key) => !equal(config[key], changed[key]));
    return (keys.length > 0 ? unrenderedReaders(release.chart, keys) : []).map(
      (part) => `The changed values may also reach ${part}. Its objects could not be rendered.`,
    );
  }

  async function objectsFor(inputs: Inputs): Promise<JsonObject[]> {
    const { reconciler, programs } = inputs;
    const changed = configFor(inputs);
    const isSameSpec = !installer || equal(reconciler.spec, installer.reconciler.spec);
    if (isSameSpec && equal(changed, config)) return stored;

    baseline ??= renderBaseline(programs);
    const before = await baseline.catch((error: unknown) => {
      if (!isFailure(error, 'invalid')) baseline = undefined;
      throw error;
    });
    const after = await before.finish(await template(programs, changed), reconciler);
    const dropped = Object.keys(before.objects).filter((id) => !after[id]);
    return Object.values(omit(withChange(byId(stored), before.objects, after), dropped)).filter(isObject);
  }

  return {
    tool: installer?.tool ?? 'helm',
    repositories: [],
    revision: String(release.revision),
    version: release.version,
    values: overlaid(objectAt(release.chart, 'values'), release.config),
    valuesAdvice:
      installer?.valuesAdvice ??
      `Add these to your values. To deploy them, run this in the release’s namespace: helm upgrade ${release.name} CHART --reuse-values --values fix.values.yaml`,
    templates,
    charts: async (inputs) => [{ layers: layersOf(inputs), templates: templates() }],
    unrendered,
    secretValues: secretValuesOf(release, stored, open),
    warnings: release.warnings,
    render: async (inputs) =>
      Promise.all((await objectsFor(inputs)).map((object) => asApplied(object, release, lookup))),
  };
}
