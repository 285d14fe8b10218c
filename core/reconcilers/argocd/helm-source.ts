import { Failure } from '#core/api/failure.ts';
import {
  dig,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  withValue,
} from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { overlaid } from '#core/reconcilers/helm/values.ts';
import { documentsIn, refuseEncrypted } from '#core/source/manifests.ts';
import { fromRoot, resolvePath } from '#core/source/paths.ts';
import type { Chart, GitSource, HelmInput, ValuesLayer, ValuesPlace } from '#core/source/recipe.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import { decodeText } from '#core/yaml/decode.ts';
import type { SourceBuild } from './source-build.ts';

/** A path is from the chart's folder, from the root if it starts with `/`, or from that of another source with `$ref/`. */
function locateNamed(from: SourceBuild, written: string): { repository: GitSource; file: string } {
  if (/^[a-z][\w+-]*:\/\//i.test(written))
    throw new Unrenderable(
      'invalid',
      'A values file is given as a URL, and Kadastre reads only files in Git.',
    );
  const [, ref = '', rest = ''] = /^\$([^/]+)\/(.*)/.exec(written) ?? [];
  const referred = ref ? from.repositoryOfRef(ref) : undefined;
  const path = from.expand(referred ? rest : written);
  const isFromRoot = referred !== undefined || path.startsWith('/');
  const repository = referred ?? from.repository;
  // A chart from a Helm repository is its own root.
  const root = repository.chart ?? '';
  return {
    repository,
    file: isFromRoot ? resolvePath(root, fromRoot(path)) : resolvePath(from.folder, path),
  };
}

/** Nothing for a file of a published chart, which no commit can change. */
const editable = (at: { repository: GitSource; file: string }): ValuesPlace | undefined =>
  at.repository.chart ? undefined : { in: 'file', ...at };

async function readNamed(from: SourceBuild, written: string): Promise<Uint8Array | undefined> {
  const { repository, file } = locateNamed(from, written);
  const content = await from.inputs.filesOf(repository).read(file);
  if (content) refuseEncrypted(written, content);
  return content;
}

const missing = (path: string): Failure =>
  new Failure('not-found', `The Application names the file ${path}, which is not in Git at this revision.`);

const valuesIn = (name: string, content: Uint8Array | string): JsonObject =>
  documentsIn(name, content).filter(isObject).reduce(overlaid, {});

async function layersOf(from: SourceBuild, helm: JsonObject): Promise<ValuesLayer[]> {
  const paths = listAt(helm, 'valueFiles').filter((path) => typeof path === 'string');
  const fromFiles = paths.map(async (path): Promise<ValuesLayer[]> => {
    const content = await readNamed(from, path);
    if (!content && helm.ignoreMissingValueFiles !== true) throw missing(path);
    return content ? [{ values: valuesIn(path, content), place: editable(locateNamed(from, path)) }] : [];
  });
  // With `valuesObject`, `values` is ignored whole.
  const text = isObject(helm.valuesObject) ? undefined : stringAt(helm, 'values');
  const inline: ValuesLayer = text
    ? {
        values: valuesIn('helm.values', text),
        place: { in: 'text', steps: [...from.steps, 'helm', 'values'] },
      }
    : {
        values: objectAt(helm, 'valuesObject'),
        place: { in: 'map', steps: [...from.steps, 'helm', 'valuesObject'] },
      };
  return [...(await Promise.all(fromFiles)).flat(), inline];
}

/** To Argo CD a comma is part of the value, unless that is a list in braces. */
const withCommasKept = (value: string): string =>
  /^\{.*\}$/s.test(value) ? value : value.replaceAll(/(?<!\\),/g, '\\,');

async function parametersOf(from: SourceBuild, helm: JsonObject): Promise<HelmInput['parameters']> {
  const nameOf = (parameter: Json): string => stringAt(parameter, 'name') ?? '';
  const written = listAt(helm, 'parameters').map((parameter) => ({
    name: nameOf(parameter),
    value: withCommasKept(from.expand(stringAt(parameter, 'value') ?? '')),
    asString: dig(parameter, 'forceString') === true,
  }));
  const fromFiles = listAt(helm, 'fileParameters').map(async (parameter) => {
    const path = stringAt(parameter, 'path') ?? '';
    const content = await readNamed(from, path);
    if (!content) throw missing(path);
    return {
      name: nameOf(parameter),
      value: decodeText(content).replaceAll(/[\\,{]/g, '\\$&'),
      asString: true,
    };
  });
  return [...written, ...(await Promise.all(fromFiles))];
}

/** Argo CD tells Helm all that the cluster serves. A chart mostly asks about the kinds that it then makes. */
function apiVersionsOf(app: JsonObject, helm: JsonObject): string[] {
  const given = listAt(helm, 'apiVersions').filter((version) => typeof version === 'string');
  if (given.length > 0) return given;
  const deployed = listAt(app, 'status', 'resources').flatMap((resource) => {
    const [group, version, kind] = ['group', 'version', 'kind'].map((key) => stringAt(resource, key));
    return group && version ? [`${group}/${version}`, `${group}/${version}/${kind}`] : [];
  });
  return [...new Set(deployed)];
}

/** What Argo CD gives to `helm template`. */
export async function helmInputOf(from: SourceBuild): Promise<HelmInput> {
  const { source, files, folder } = from;
  const app = from.inputs.reconciler;
  const helm = objectAt(source, 'helm');
  return {
    chart: { files, folder },
    release: stringAt(helm, 'releaseName') || refOf(app).name,
    namespace: stringAt(helm, 'namespace') || stringAt(app, 'spec', 'destination', 'namespace') || 'default',
    values: [...(await layersOf(from, helm)).map(({ values }) => values), from.inputs.values ?? {}],
    parameters: await parametersOf(from, helm),
    apiVersions: apiVersionsOf(app, helm),
    kubeVersion: stringAt(helm, 'kubeVersion'),
    withHooks: true,
    withCrds: helm.skipCrds !== true,
  };
}

/** Without the parameters that set a list or one of its items, which do not merge as other values do. */
function parameterLayers({ steps }: SourceBuild, helm: JsonObject): ValuesLayer[] {
  return listAt(helm, 'parameters').flatMap((parameter, index): ValuesLayer[] => {
    const [name = '', value = ''] = [stringAt(parameter, 'name'), stringAt(parameter, 'value')];
    if (name.includes('[') || value.startsWith('{')) return [];
    const key = name.split(/(?<!\\)\./).map((step) => step.replaceAll('\\', ''));
    const field = [...steps, 'helm', 'parameters', index, 'value'];
    return [{ values: withValue({}, key, value), place: { in: 'parameter', steps: field, key } }];
  });
}

/** The defaults of the subcharts that are folders, each under its alias or name. A packed one is not opened. */
async function subchartLayers({ files, folder }: SourceBuild): Promise<ValuesLayer[]> {
  const read = async (path: string): Promise<JsonObject> => valuesIn(path, (await files.read(path)) ?? '');
  const layers = listAt(await read(resolvePath(folder, 'Chart.yaml')), 'dependencies').map(
    async (dependency) => {
      const name = stringAt(dependency, 'name') ?? '';
      const local = /^file:\/\/(.*)/.exec(stringAt(dependency, 'repository') ?? '')?.[1];
      const values = await read(resolvePath(folder, `${local ?? `charts/${name}`}/values.yaml`));
      return { values: { [stringAt(dependency, 'alias') || name]: values }, isDefaults: true };
    },
  );
  return Promise.all(layers);
}

export async function chartOf(from: SourceBuild): Promise<Chart> {
  const { source, repository, files, folder } = from;
  const helm = objectAt(source, 'helm');
  const file = resolvePath(folder, 'values.yaml');
  const content = await files.read(file);
  const defaults: ValuesLayer = {
    values: valuesIn(file, content ?? ''),
    place: content && editable({ repository, file }),
    isDefaults: true,
  };
  const templates = (await files.list(resolvePath(folder, 'templates'))).map(async (path) =>
    new TextDecoder().decode(await files.read(path)),
  );
  return {
    layers: [
      ...(await subchartLayers(from)),
      defaults,
      ...(await layersOf(from, helm)),
      ...parameterLayers(from, helm),
    ],
    templates: await Promise.all(templates),
  };
}
