import { join, sep } from 'node:path';
import pMap from 'p-map';
import { Failure, isFailure } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import { documentsIn, objectsAmong } from '#core/source/manifests.ts';
import { below, resolvePath } from '#core/source/paths.ts';
import type { HelmInput } from '#core/source/recipe.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import { withoutQuotedInput } from './build-secrets.ts';
import { MissingProgram, type ProgramLimits, runProgram } from './program.ts';
import { inScratchFolder } from './scratch.ts';

const CHART = 'chart';
const LOCAL = 'file://';
export const MAX_FILES = 10_000;
export const MAX_BYTES = 64 * 2 ** 20;
/** Charts that depend on each other would be copied without end. */
const MAX_NESTING = 8;

export const tooLarge = (limit: string): Failure =>
  new Failure('too-large', `The chart is not rendered, since it has more than ${limit}.`);

/** A chart's files, with those of its `file://` dependencies where `helm dependency build` would put them. */
async function copyChart(files: Files, chartFolder: string): Promise<Map<string, Uint8Array | string>> {
  const copies = new Map<string, Uint8Array | string>();
  let size = 0;

  async function copy(folder: string, place: string, nesting: number): Promise<void> {
    if (nesting > MAX_NESTING) throw tooLarge(`${MAX_NESTING} levels of dependencies`);
    const path = resolvePath(folder, 'Chart.yaml');
    const metadata = await files.read(path);
    if (!metadata) throw new Failure('not-found', `There is no chart at ${path}. Correct the path in Git.`);
    const paths = await files.list(folder);
    if (copies.size + paths.length > MAX_FILES) throw tooLarge(`${MAX_FILES} files`);
    const copyFile = async (file: string): Promise<void> => {
      const content = await files.read(file);
      size += content?.length ?? 0;
      if (size > MAX_BYTES) throw tooLarge(`${MAX_BYTES / 2 ** 20} MiB of files`);
      if (content) copies.set(`${place}/${below(folder, file)}`, content);
    };
    await pMap(paths, copyFile, { concurrency: 16 });

    for (const dependency of listAt(documentsIn(path, metadata)[0], 'dependencies')) {
      const repository = stringAt(dependency, 'repository') ?? '';
      const target = `${place}/charts/${encodeURIComponent(stringAt(dependency, 'name') ?? '')}`;
      if (repository.startsWith(LOCAL) && !copies.has(`${target}/Chart.yaml`))
        await copy(resolvePath(folder, repository.slice(LOCAL.length)), target, nesting + 1);
    }
  }

  await copy(chartFolder, CHART, 0);
  return copies;
}

function flagsOf(input: HelmInput): string[] {
  const { parameters = [], apiVersions = [] } = input;
  return [
    `--namespace=${input.namespace}`,
    // A schema refuses a value with a mark in it, and can name a URL for Helm to fetch.
    '--skip-schema-validation',
    ...parameters.map(({ name, value, asString }) => `--set${asString ? '-string' : ''}=${name}=${value}`),
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...(input.kubeVersion ? [`--kube-version=${input.kubeVersion}`] : []),
    ...(input.isUpgrade ? ['--is-upgrade'] : []),
    ...(input.withHooks ? [] : ['--no-hooks']),
    ...(input.withCrds ? ['--include-crds'] : []),
  ];
}

function explain(error: Failure, { chart, release, isSecret }: HelmInput, root: string): Failure {
  if (error instanceof MissingProgram)
    return new MissingProgram('Rendering a chart needs helm on PATH. Install Helm 3.16 or later.');
  if (error.code !== 'invalid') return error;
  if (error.message.includes('unknown flag: --skip-schema-validation'))
    return new MissingProgram('Rendering a chart needs Helm 3.16 or later. The helm on PATH is older.');
  if (isSecret) {
    return new Unrenderable(
      'invalid',
      `The chart of ${release} does not render from what its release stores. It may need a subchart, which Helm does not store.`,
    );
  }
  const name = `The chart in ${chart.folder || 'the repository'}`;
  const missing = /missing in charts\/ directory: (.*)/.exec(error.message)?.[1];
  if (missing) {
    return new Unrenderable(
      'invalid',
      `${name} depends on ${missing}, and Kadastre downloads no dependency. To read this source, commit its charts/ folder.`,
    );
  }
  return new Failure(
    'invalid',
    `${name} does not render. Correct it in Git. ${withoutQuotedInput(error.message.replaceAll(root + sep, ''))}`,
  );
}

/** `helm template` on a scratch copy of someone else's chart. It reaches no cluster, and downloads nothing. */
export async function helmTemplate(input: HelmInput, limits: ProgramLimits): Promise<JsonObject[]> {
  const contents = await copyChart(input.chart.files, input.chart.folder);
  const valueFiles = input.values.map((values, index) => [`values-${index}.json`, values] as const);
  for (const [name, values] of valueFiles) contents.set(name, stringifyJson(values));
  contents.set('kubeconfig', '');

  return inScratchFolder(contents, async (root) => {
    const args = [
      'template',
      `--kubeconfig=${join(root, 'kubeconfig')}`,
      ...valueFiles.map(([name]) => `--values=${join(root, name)}`),
      ...flagsOf(input),
      '--',
      input.release,
      join(root, CHART),
    ];
    const { stdout } = await runProgram('helm', args, limits).catch((error: unknown) => {
      throw isFailure(error) ? explain(error, input, root) : error;
    });
    return objectsAmong(documentsIn("Helm's output", stdout));
  });
}
