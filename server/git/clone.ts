import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Failure, isFailure } from '#core/api/failure.ts';
import { repositoryKey } from '#core/source/url.ts';
import { MissingProgram } from '#server/render/program.ts';
import { runGit } from './git.ts';
import { checkName, firstCommit, firstRef, openHistory } from './history.ts';
import type { Outlet, Repository } from './repository.ts';

/** Git's own folder in a clone. Throws if it is none. */
export async function gitDirOf(folder: string): Promise<string> {
  try {
    const path = folder.replace(/^~(?=\/|$)/, homedir);
    const gitDir = await runGit(['-C', path, 'rev-parse', '--git-common-dir']);
    return resolve(await realpath(path), gitDir.replace(/\n$/, ''));
  } catch (error) {
    if (!isFailure(error) || error instanceof MissingProgram) throw error;
    throw new Failure('invalid', `${folder} cannot be read as a Git clone. ${error.message}`);
  }
}

/** The URL of each remote, by its name. */
async function remotesOf(gitDir: string): Promise<[name: string, url: string][]> {
  const settings = await runGit(['config', '--local', '--list', '-z'], { gitDir });
  const remotes = [...settings.matchAll(/(?:^|\0)remote\.([^\n\0]+)\.url\n([^\0]*)/g)];
  return remotes.map(([, name = '', url = '']) => [name, url]);
}

/** The name under which the clone knows this repository, if it does. */
export async function remoteFor(gitDir: string, url: string): Promise<string | undefined> {
  return (await remotesOf(gitDir)).find(([, own]) => repositoryKey(own) === repositoryKey(url))?.[0];
}

/** A push goes only to a remote that the user set up, never to a URL that a cluster names. */
async function outletOf(folder: string, url: string): Promise<Outlet> {
  const gitDir = await gitDirOf(folder);
  const transports = ['https', 'http', 'ssh', 'git', 'file'];
  // The sandbox's repository is its own remote.
  if (url === `file://${folder}`) return { gitDir, isClone: true, remote: { target: gitDir, transports } };
  const target = (await remoteFor(gitDir, url)) ?? 'origin';
  const isKnown = (await remotesOf(gitDir)).some(([name]) => name === target);
  return { gitDir, isClone: true, remote: isKnown ? { target, transports } : undefined };
}

/** Only its commits are read. Nothing is fetched, and its working tree, index and stash are never opened. */
export function openClone(folder: string, url: string): Repository {
  return {
    ...openHistory(() => gitDirOf(folder)),
    outlet: () => outletOf(folder, url),
    async branchOf(name = 'HEAD') {
      const gitDir = await gitDirOf(folder);
      const remote = (await remoteFor(gitDir, url)) ?? 'origin';
      const ref = await firstRef(gitDir, candidates(name, remote));
      const prefix = [`refs/remotes/${remote}/`, 'refs/heads/'].find((each) => ref?.startsWith(each));
      return prefix && ref?.slice(prefix.length);
    },
    async resolve(name = 'HEAD') {
      checkName(name);
      const gitDir = await gitDirOf(folder);
      const commit = await firstCommit(gitDir, candidates(name, (await remoteFor(gitDir, url)) ?? 'origin'));
      if (commit) return commit;
      throw new Failure('not-found', `The clone in ${folder} lacks ${name}. Run git fetch there.`);
    },
  };
}

/** The remote's branch comes first: a reconciler cannot see a commit that was never pushed. */
function candidates(name: string, remote: string): string[] {
  const branch = name.replace(/^refs\/heads\//, '');
  // What is checked out may be any branch, so it is the last guess at the default one.
  const branches = name === 'HEAD' ? ['HEAD', 'main', 'master'] : [branch];
  return [
    ...branches.map((each) => `refs/remotes/${remote}/${each}`),
    ...branches.map((each) => `refs/heads/${each}`),
    name,
  ];
}
