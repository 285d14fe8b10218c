import { isAbsolute, join } from 'node:path';
import { Failure } from '#core/api/failure.ts';
import type { ConnectRequest } from '#core/api/repositories.ts';
import { matchRepository, parseRepositoryUrl, repositoryKey, withoutCredentials } from '#core/source/url.ts';
import { mirrorsFolder, stateFolder } from '#server/folders.ts';
import { gitDirOf, openClone, remoteFor } from './clone.ts';
import { deleteMirror, notFetchable, openMirror } from './mirror.ts';
import type { Repositories, Repository } from './repository.ts';
import { fileNameOf, forget, listStored, readStored, store } from './stored.ts';

/** Those of the config file, and those connected from the browser, by this process or any other. */
export function openRepositories(configured: ConnectRequest[] = [], env = process.env): Repositories {
  const folder = join(stateFolder(env), 'repositories');
  const mirrorOf = (url: string): string => join(mirrorsFolder(env), `${fileNameOf(url)}.git`);
  const opened = new Map<string, Repository>();

  function open({ url, clone }: ConnectRequest): Repository {
    const key = JSON.stringify([url, clone]);
    const repository = opened.get(key) ?? (clone ? openClone(clone, url) : openMirror(url, mirrorOf(url)));
    opened.set(key, repository);
    return repository;
  }

  return {
    async find(wanted) {
      const stored = await readStored(folder, wanted);
      if (stored) return open(stored);
      const exactFirst = configured.toSorted(
        (a, b) => Number(a.url.endsWith('*')) - Number(b.url.endsWith('*')),
      );
      for (const { url: pattern, clone } of exactFirst) {
        const url = matchRepository(pattern, wanted);
        if (url !== undefined) return open({ url, clone });
      }
      return undefined;
    },

    list: async () => [
      ...(await listStored(folder)).map((each) => ({ ...each, configured: false })),
      ...configured.map(({ url, clone }) => ({ url: withoutCredentials(url), clone, configured: true })),
    ],

    async connect({ url: written, clone }, options = {}) {
      const url = withoutCredentials(written);
      if (clone !== undefined) await checkClone(clone);
      // A cluster must not be able to point one click at the user's own disk.
      else if ((parseRepositoryUrl(url)?.transport ?? 'file') === 'file') throw notFetchable(url);
      else await openMirror(url, mirrorOf(url)).update(options);
      options.signal?.throwIfAborted();
      await store(folder, { url, clone });
      return { url, clone, configured: false };
    },

    async remove(url) {
      if (configured.some((each) => matchRepository(each.url, url)) && !(await readStored(folder, url))) {
        throw new Failure('invalid', `The config file connects ${withoutCredentials(url)}. Remove it there.`);
      }
      await forget(folder, url);
      await deleteMirror(mirrorOf(url));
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
