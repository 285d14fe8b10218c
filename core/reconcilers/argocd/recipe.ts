import type { Failure } from '#core/api/failure.ts';
import {
  dig,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  member,
  objectAt,
  omit,
  stringAt,
  withValue,
} from '#core/json/value.ts';
import { groupKindOf, refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import type { Files } from '#core/source/files.ts';
import { readKustomization } from '#core/source/kustomization.ts';
import { documentsIn } from '#core/source/manifests.ts';
import { fromRoot, resolvePath } from '#core/source/paths.ts';
import type { Deployed, GitSource, Inputs, Reading, Recipe } from '#core/source/recipe.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import { repositoryKey } from '#core/source/url.ts';
import { chartRepositoryUrl, isChartVersion } from '#core/source/url.ts';
import { expandVariables, instanceOf } from './build-environment.ts';
import { renderDirectory } from './directory-source.ts';
import { chartOf, helmInputOf } from './helm-source.ts';
import { withSettings } from './kustomize-source.ts';
import type { SourceBuild } from './source-build.ts';
import { readTracking, withTracking } from './tracking.ts';

const cannotRender = (what: string): Failure =>
  new Unrenderable(
    'invalid',
    `This Application uses ${what}, which Kadastre cannot render. See what it sets with \`argocd app manifests\`.`,
  );

/** By the key under which a source has its settings for each. */
const RENDERERS = {
  plugin: () => Promise.reject(cannotRender('a plugin')),
  helm: async (build) => build.inputs.programs.helm(await helmInputOf(build)),
  kustomize: async ({ source, files, folder, inputs, expand }) =>
    inputs.programs.kustomize(
      await withSettings(objectAt(source, 'kustomize'), files, folder, expand),
      folder,
    ),
  directory: ({ source, files, folder }) => renderDirectory(objectAt(source, 'directory'), files, folder),
} satisfies Record<string, (build: SourceBuild) => Promise<JsonObject[]>>;

type SourceType = keyof typeof RENDERERS;

async function typeOf({ source, files, folder }: SourceBuild): Promise<SourceType> {
  const stated = (Object.keys(RENDERERS) as SourceType[]).find((type) => isObject(source[type]));
  if (stated) return stated;
  if (await files.read(resolvePath(folder, 'Chart.yaml'))) return 'helm';
  return (await readKustomization(files, folder)) ? 'kustomize' : 'directory';
}

function sourcesOf(app: JsonObject): JsonObject[] {
  const hydrator = dig(app, 'spec', 'sourceHydrator');
  if (hydrator) {
    const { path = '', targetBranch = '' } = objectAt(hydrator, 'syncSource');
    return [
      { repoURL: stringAt(hydrator, 'drySource', 'repoURL') ?? '', path, targetRevision: targetBranch },
    ];
  }
  const several = listAt(app, 'spec', 'sources').filter(isObject);
  return several.length > 0 ? several : [objectAt(app, 'spec', 'source')];
}

/** A source with a `ref` and no path only lends its files to the others. */
const hasManifests = (source: JsonObject): boolean => Boolean(source.path || source.chart) || !source.ref;

const folderIn = (source: Json | undefined): string =>
  fromRoot(stringAt(source, 'chart') || stringAt(source, 'path'));

export const isCommit = (text: string): boolean => /^[\da-f]{40,64}$/.test(text);

export function readByApplication(app: JsonObject, { repository }: Deployed): Reading[] {
  const sources = sourcesOf(app);
  const isHere = (source: JsonObject | undefined): boolean =>
    repositoryKey(stringAt(source, 'repoURL') ?? '') === repositoryKey(repository.url);
  return sources.filter(hasManifests).flatMap((source) => {
    const folder = fromRoot(stringAt(source, 'path'));
    const named = [...listAt(source, 'kustomize', 'components'), ...listAt(source, 'helm', 'valueFiles')];
    const others = named.flatMap((path) => {
      if (typeof path !== 'string') return [];
      const [, ref, rest] = /^(?:\$([^/]+))?\/(.*)/.exec(path) ?? [];
      if (!isHere(ref ? sources.find((lender) => lender.ref === ref) : source)) return [];
      return { path: rest === undefined ? resolvePath(folder, path) : fromRoot(rest) };
    });
    const own = { path: folder, isFlat: dig(source, 'directory', 'recurse') !== true };
    return isHere(source) ? [own, ...others] : others;
  });
}

function repositoryOf(source: JsonObject, index: number, app: JsonObject): GitSource {
  const url = stringAt(source, 'repoURL') ?? '';
  const chart = stringAt(source, 'chart');
  // A registry of charts is written with no scheme.
  if (chart && !/^(?!oci:)\w+:\/\//.test(url)) throw cannotRender(`the chart ${chart} from an OCI registry`);
  if (url.startsWith('oci://')) throw cannotRender('an OCI image');
  if (chart && !chartRepositoryUrl(url))
    throw cannotRender(`the chart ${chart} from a URL that is not plain HTTPS or HTTP`);
  if (source.plugin) throw cannotRender('a plugin');
  const commitIn = (record: Json | undefined): string | undefined => {
    const commit = listAt(record, 'revisions')[index] ?? member(record, 'revision');
    return typeof commit === 'string' && (chart ? isChartVersion : isCommit)(commit) ? commit : undefined;
  };
  // `status.sync` names the commit that was last compared, which may not have been synced.
  const next = commitIn(dig(app, 'status', 'sync'));
  const isSynced = stringAt(app, 'status', 'sync', 'status') === 'Synced';
  const ref = stringAt(source, 'targetRevision');
  const applied = isSynced ? next : (commitIn(listAt(app, 'status', 'history').at(-1)) ?? next);
  if (!chart) return { url, ref: ref && ref !== 'HEAD' ? ref : undefined, applied, next };

  const version = next ?? (ref && isChartVersion(ref) ? ref : applied);
  if (!version)
    throw new Unrenderable(
      'invalid',
      `The Application does not yet say which version of the chart ${chart} it uses. Refresh it in Argo CD.`,
    );
  // The ref tells apart several charts of one repository.
  return { url, chart, ref: `${chart}@${ref ?? ''}`, applied: applied ?? version, next: version };
}

/** As a JSON merge patch does it. */
function merged(base: JsonObject, patch: JsonObject): JsonObject {
  return Object.entries(patch).reduce(
    (result, [key, value]) =>
      withValue(result, [key], isObject(value) ? merged(objectAt(result, key), value) : (value ?? undefined)),
    base,
  );
}

async function withOverrides(
  source: JsonObject,
  app: JsonObject,
  files: Files,
  folder: string,
): Promise<JsonObject> {
  let result = source;
  for (const name of ['.argocd-source.yaml', `.argocd-source-${instanceOf(app)}.yaml`]) {
    const path = resolvePath(folder, name);
    const [overrides] = documentsIn(path, (await files.read(path)) ?? '');
    result = merged(result, omit(objectAt(overrides), ['repoURL', 'path', 'chart', 'targetRevision']));
  }
  return result;
}

/** Argo CD puts an object that names no namespace into the destination's, and takes it from a cluster-scoped one. */
async function placed(object: JsonObject, app: JsonObject, lookup: Lookup): Promise<JsonObject> {
  const namespace = refOf(object).namespace || stringAt(app, 'spec', 'destination', 'namespace');
  const isClusterScoped = (await lookup.served(refOf(object)))?.namespaced === false;
  return withValue(object, ['metadata', 'namespace'], isClusterScoped ? undefined : namespace);
}

/** Of an object that is defined twice, the last counts. One with only a `generateName` is never the same as another. */
function withoutRepeats(objects: JsonObject[]): JsonObject[] {
  const keyed = objects.map((object, index) => {
    const { namespace, name } = refOf(object);
    return [JSON.stringify([groupKindOf(object), namespace, name || index]), object] as const;
  });
  return [...new Map(keyed).values()];
}

export async function applicationRecipe(application: JsonObject, lookup: Lookup): Promise<Recipe> {
  const sources = sourcesOf(application);
  const repositories = sources.map((source, index) => repositoryOf(source, index, application));
  const main = Math.max(0, sources.findIndex(hasManifests));
  const tracking = await readTracking(application, lookup);

  async function buildsOf(inputs: Inputs): Promise<SourceBuild[]> {
    const app = inputs.reconciler;
    const builds = repositories.map(async (repository, index): Promise<SourceBuild[]> => {
      const stated = sourcesOf(app)[index];
      if (!stated || !hasManifests(stated)) return [];
      const [files, folder] = [inputs.filesOf(repository), folderIn(stated)];
      return [
        {
          source: await withOverrides(stated, app, files, folder),
          steps: listAt(app, 'spec', 'sources').length > 0 ? ['spec', 'sources', index] : ['spec', 'source'],
          repository,
          files,
          folder,
          inputs,
          expand: (text) => expandVariables(text, app, stated),
          repositoryOfRef: (ref) => repositories[sources.findIndex((other) => other.ref === ref)],
        },
      ];
    });
    return (await Promise.all(builds)).flat();
  }

  return {
    tool: 'argocd',
    repositories: [...repositories.slice(main), ...repositories.slice(0, main)],
    path: folderIn(sources[main]),
    version: JSON.stringify(tracking),
    fields: { value: /(^|\/)(destination|kustomize)\/namespace$/, chart: /(^|\/)helm$/ },
    async charts(inputs) {
      const charts = (await buildsOf(inputs)).map(async (build) =>
        (await typeOf(build)) === 'helm' ? [await chartOf(build)] : [],
      );
      return (await Promise.all(charts)).flat();
    },
    async render(inputs) {
      const builds = await buildsOf(inputs);
      const rendered = await Promise.all(builds.map(async (build) => RENDERERS[await typeOf(build)](build)));
      const objects = await Promise.all(
        rendered.flat().map((object) => placed(object, inputs.reconciler, lookup)),
      );
      return withoutRepeats(objects).map((object) => withTracking(object, inputs.reconciler, tracking));
    },
  };
}
