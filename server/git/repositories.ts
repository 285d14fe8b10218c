import { isAbsolute, join } from 'node:path';
import { Failure } from '#core/api/failure.ts';
import type { ConnectRequest, Preset } from '#core/api/repositories.ts';
import {
  chartRepositoryUrl,
  matchRepository,
  parseRepositoryUrl,
  repositoryKey,
  withoutCredentials,
} from '#core/source/url.ts';
import { mirrorsFolder, stateFolder } from '#server/folders.ts';
import { checkChartRepository, openChart } from './charts.ts';
import { gitDirOf, openClone, remoteFor } from './clone.ts';
import { deleteMirror, notFetchable, openMirror } from './mirror.ts';
import type { Repositories, Repository } from './repository.ts';
import { fileNameOf, forget, listStored, readStored, store } from './stored.ts';

/** Those of the config file, and those connected from the browser, by this process or any other. */
export function openRepositories(configured: Preset[] = [], env = process.env): Repositories {
  const folder = join(stateFolder(env), 'repositories');
  const mirrorOf = (url: string): string => join(mirrorsFolder(env), `${fileNameOf(url)}.git`);
  const chartsOf = (url: string): string => join(mirrorsFolder(env), `${fileNameOf(url)}.charts`);
  const opened = new Map<string, Repository>();

  function once(id: (string | undefined)[], make: () => Repository): Repository {
    const key = JSON.stringify(id);
    const repository = opened.get(key) ?? make();
    opened.set(key, repository);
    return repository;
  }

  const open = ({ url, clone }: ConnectRequest): Repository =>
    once([url, clone], () => (clone ? openClone(clone, url) : openMirror(url, mirrorOf(url))));

  /** Those that stand for this URL, the best first. */
  async function connectionsOf(wanted: string): Promise<ConnectRequest[]> {
    const stored = await readStored(folder, wanted);
    const matching = configured
      .toSorted((a, b) => Number(a.url.endsWith('*')) - Number(b.url.endsWith('*')))
      .flatMap(({ url: pattern, clone }) => {
        const url = matchRepository(pattern, wanted);
        return url === undefined ? [] : [{ url, clone }];
      });
    return stored ? [stored, ...matching] : matching;
  }

  return {
    async find(wanted) {
      const connection = (await connectionsOf(wanted)).find(({ charts }) => !charts);
      return connection && open(connection);
    },

    async findChart(wanted, chart) {
      const { url } =
        (await connectionsOf(wanted)).find((each) => !each.clone && chartRepositoryUrl(each.url)) ?? {};
      return url === undefined
        ? undefined
        : once(['chart', url, chart], () => openChart(url, chart, chartsOf(url)));
    },

    list: async () => [
      ...(await listStored(folder)).map((each) => ({ ...each, configured: false })),
      ...configured.map(({ url, clone, sandbox }) => ({
        url: withoutCredentials(url),
        clone,
        configured: true,
        sandbox,
      })),
    ],

    async connect({ url: written, clone, charts }, options = {}) {
      const url = withoutCredentials(written);
      if (charts && clone !== undefined) throw new Failure('invalid', 'A Helm repository has no clone.');
      if (charts) await checkChartRepository(url, chartsOf(url), options.signal);
      else if (clone !== undefined) await checkClone(clone);
      // A cluster must not be able to point one click at the user's own disk.
      else if ((parseRepositoryUrl(url)?.transport ?? 'file') === 'file') throw notFetchable(url);
      else await openMirror(url, mirrorOf(url)).update(options);
      options.signal?.throwIfAborted();
      await store(folder, { url, clone, charts });
      return { url, clone, charts, configured: false };
    },

    async remove(url) {
      if (configured.some((each) => matchRepository(each.url, url)) && !(await readStored(folder, url))) {
        throw new Failure('invalid', `The config file connects ${withoutCredentials(url)}. Remove it there.`);
      }
      await forget(folder, url);
      await deleteMirror(mirrorOf(url));
      await deleteMirror(chartsOf(url));
    },
  };
}

async function checkClone(folder: string): Promise<void> {
  if (!isAbsolute(folder) && !folder.startsWith('~/')) {
    throw new Failure('invalid', "Give the clone's full path, such as ~/src/fleet.");
  }
  await gitDirOf(folder);
}

/**
 * For `--clone`: the clone stands for its remotes. If none of them is a repository of the first source that is asked
 * for, it stands for that source's main one too, since a cluster may know a repository by another URL.
 */
export async function withClone(repositories: Repositories, folder: string): Promise<Repositories> {
  const gitDir = await gitDirOf(folder);
  const opened = new Map<string, Repository>();
  const isRemote = async (url: string): Promise<boolean> => (await remoteFor(gitDir, url)) !== undefined;
  const assumedAmong = async (urls: string[]): Promise<string | undefined> =>
    (await Promise.all(urls.map(isRemote))).includes(true) ? undefined : urls.map(repositoryKey)[0];
  let assumed: Promise<string | undefined> | undefined;
  return {
    ...repositories,
    async find(url, among = [url]) {
      const key = repositoryKey(url);
      assumed ??= assumedAmong(among);
      if (!opened.has(key) && (key === (await assumed) || (await isRemote(url))))
        opened.set(key, openClone(folder, url));
      return opened.get(key) ?? repositories.find(url);
    },
  };
}
