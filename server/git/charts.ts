import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { Failure, isFailure } from '#core/api/failure.ts';
import { type Files, isInFolder } from '#core/source/files.ts';
import { resolvePath } from '#core/source/paths.ts';
import { chartRepositoryUrl, isChartVersion, repositoryName, withoutCredentials } from '#core/source/url.ts';
import { MAX_BYTES, MAX_FILES, tooLarge } from '#server/render/helm.ts';
import { MissingProgram, runProgram } from '#server/render/program.ts';
import { PARTIAL } from './mirror.ts';
import type { Repository } from './repository.ts';

const LIMITS = { timeoutMs: 60_000, maxBytes: 2 ** 20 };

const refusal = (what: string, text: string): Failure =>
  new Failure('invalid', `Kadastre does not fetch ${JSON.stringify(text)}: it is not ${what}.`);

function fetchable(url: string): string {
  const target = chartRepositoryUrl(url);
  if (!target) throw refusal('the https or http URL of a Helm repository', withoutCredentials(url));
  return target;
}

/** Works in a folder beside `cache`, so that what is whole can be renamed into it. */
async function aside(cache: string, work: (folder: string) => Promise<unknown>): Promise<void> {
  await mkdir(dirname(cache), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(dirname(cache), PARTIAL));
  await work(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
}

/** The user's own list of Helm repositories is neither read nor changed. */
async function download(url: string, args: string[], folder: string, signal?: AbortSignal): Promise<void> {
  const own = [`--repository-config=${join(folder, 'repositories.yaml')}`, `--repository-cache=${folder}`];
  await runProgram('helm', [...own, ...args], { ...LIMITS, signal }).catch((error: unknown) => {
    if (!isFailure(error) || error instanceof MissingProgram) throw error;
    throw new Failure('unavailable', `${repositoryName(url)} could not be fetched. ${error.message}`);
  });
}

/** Fails unless Helm can read the repository's index. */
export async function checkChartRepository(url: string, cache: string, signal?: AbortSignal): Promise<void> {
  const args = ['repo', 'add', '--', 'checked', fetchable(url)];
  await aside(cache, (folder) => download(url, args, folder, signal));
}

async function pathsIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'));
}

async function checkSize(folder: string): Promise<void> {
  const paths = await pathsIn(folder);
  if (paths.length > MAX_FILES) throw tooLarge(`${MAX_FILES} files`);
  const stats = await Promise.all(paths.map((path) => stat(join(folder, path))));
  if (stats.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES)
    throw tooLarge(`${MAX_BYTES / 2 ** 20} MiB of files`);
}

/**
 * One chart of a Helm repository, as a repository that can only be read. Its commits are the chart's versions, each
 * with its files in a folder of the chart's name. A version is fetched into `cache` once.
 */
export function openChart(url: string, chart: string, cache: string): Repository {
  const pulls = new Map<string, Promise<void>>();

  const pull = (version: string, home: string): Promise<void> =>
    aside(cache, async (folder) => {
      const unpacked = join(folder, 'unpacked');
      // Helm unpacks only plain files, and refuses a path that leads out of the chart.
      const flags = [`--repo=${fetchable(url)}`, `--version=${version}`, '--untar', `--untardir=${unpacked}`];
      await download(url, ['pull', ...flags, '--', chart], folder);
      await checkSize(unpacked);
      await mkdir(cache, { recursive: true });
      await rename(unpacked, home).catch((error: unknown) => {
        // Another process may have finished first.
        if (!existsSync(home)) throw error;
      });
    });

  async function locate(version: string): Promise<string> {
    if (!/^\w[\w.-]{0,99}$/.test(chart)) throw refusal('the name of a chart', chart);
    if (!isChartVersion(version)) throw refusal('one version of a chart', version);
    const home = join(cache, `${chart}@${version}`);
    if (existsSync(home)) return home;
    const pulled = pulls.get(version) ?? pull(version, home).finally(() => pulls.delete(version));
    pulls.set(version, pulled);
    await pulled;
    return home;
  }

  const filesAt = (version: string): Files => ({
    list: async (folder) => (await pathsIn(await locate(version))).filter((path) => isInFolder(path, folder)),
    async read(path) {
      const file = join(await locate(version), resolvePath('', path));
      return (await stat(file).catch(() => undefined))?.isFile() ? readFile(file) : undefined;
    },
  });

  return {
    resolve: (version = '') => locate(version).then(() => version),
    filesAt,
    realPath: async (_, file) => file,
    outlet: () =>
      Promise.reject(new Failure('invalid', `The chart ${chart} is not in Git, and takes no commit.`)),
    branchOf: async () => undefined,
    commitAsOf: async () => undefined,
    timeOf: async () => 0,
    log: async () => [],
    blame: async () => [],
  };
}
