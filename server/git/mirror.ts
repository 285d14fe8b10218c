import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pRetry from 'p-retry';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { MirrorProgress } from '#core/api/repositories.ts';
import { parseRepositoryUrl, repositoryName, withoutCredentials } from '#core/source/url.ts';
import { MissingProgram } from '#server/render/program.ts';
import { type GitOptions, runGit } from './git.ts';
import { checkName, firstCommit, firstRef, isCommitId, openHistory } from './history.ts';
import type { ConnectOptions, Outlet, Repository } from './repository.ts';

export interface Mirror extends Repository {
  /** Makes the mirror, or brings it up to date. */
  update(options: ConnectOptions): Promise<void>;
}

const BRANCHES_AND_TAGS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
/** The remote's default branch as last fetched. The mirror's own HEAD tells only what it was at first. */
const DEFAULT_BRANCH = 'refs/default';
export const PARTIAL = 'partial-';
const MINUTE = 60_000;

/** A bare copy in `gitDir`, made when it is first needed. Other processes may use it at the same time. */
export function openMirror(url: string, gitDir: string): Mirror {
  const running = new Map<string, Promise<void>>();

  /** Callers that need the same download share it. */
  function shared(key: string, work: () => Promise<void>): Promise<void> {
    const done = running.get(key) ?? work().finally(() => running.delete(key));
    running.set(key, done);
    return done;
  }

  const fetchShared = (refspecs: string[]): Promise<void> =>
    shared(refspecs.join(' '), () => fetchInto(gitDir, url, refspecs));

  async function locate(): Promise<string> {
    if (!isWhole(gitDir)) await shared('', () => create(gitDir, url));
    return gitDir;
  }

  return {
    ...openHistory(locate),
    update: (options) =>
      isWhole(gitDir) ? fetchInto(gitDir, url, BRANCHES_AND_TAGS, options) : create(gitDir, url, options),
    outlet: async () => ({ gitDir: await locate(), isClone: false, remote: remoteAt(url) }),
    async branchOf(name = 'HEAD') {
      await locate();
      const ref =
        name === 'HEAD'
          ? (await runGit(['rev-parse', '--symbolic-full-name', name], { gitDir })).trim()
          : await firstRef(gitDir, [`refs/heads/${name}`, name]);
      return /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1];
    },
    async resolve(name = 'HEAD', { fresh = false } = {}) {
      checkName(name);
      const mayBeOld = fresh && !isCommitId(name) && isWhole(gitDir);
      await locate();
      const names = name === 'HEAD' ? [DEFAULT_BRANCH, name] : [`refs/heads/${name}`, name];
      let commit = mayBeOld ? undefined : await firstCommit(gitDir, names);
      for (const refspecs of downloadsFor(name)) {
        if (commit) break;
        await fetchShared(refspecs);
        commit = await firstCommit(gitDir, names);
      }
      if (commit) return commit;
      throw new Failure('not-found', `${repositoryName(url)} has no branch, tag or commit ${name}.`);
    },
  };
}

/** What to fetch, in turn, until a name is found. A commit may be on no branch, as that of a pull request is. */
function downloadsFor(name: string): string[][] {
  if (name === 'HEAD') return [[`+HEAD:${DEFAULT_BRANCH}`]];
  if (/^refs\/(?!heads\/|tags\/)/.test(name)) return [[`+${name}:${name}`]];
  return isCommitId(name) ? [BRANCHES_AND_TAGS, [`${name}:refs/commits/${name}`]] : [BRANCHES_AND_TAGS];
}

const isWhole = (gitDir: string): boolean => existsSync(join(gitDir, 'HEAD'));

const asideOf = (gitDir: string): Promise<string> => mkdtemp(join(dirname(gitDir), PARTIAL));

/** Clones aside and then renames, so that nobody ever finds half a mirror. */
async function create(gitDir: string, url: string, options?: ConnectOptions): Promise<void> {
  const mirrors = dirname(gitDir);
  await mkdir(mirrors, { recursive: true, mode: 0o700 });
  for (const name of await readdir(mirrors)) {
    if (name.startsWith(PARTIAL)) await removeIfOlder(join(mirrors, name), 24 * 60 * MINUTE);
  }
  const aside = await asideOf(gitDir);
  try {
    await download(['clone', '--bare', '--no-local', '--template=', '--progress'], url, [aside], options);
    await rename(aside, gitDir).catch((error: unknown) => {
      // Another process may have finished first.
      if (!isWhole(gitDir)) throw error;
    });
  } finally {
    await rm(aside, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function deleteMirror(gitDir: string): Promise<void> {
  if (!existsSync(gitDir)) return;
  const aside = await asideOf(gitDir);
  await rename(gitDir, aside);
  await rm(aside, { recursive: true, force: true, maxRetries: 5 });
}

async function fetchInto(
  gitDir: string,
  url: string,
  refspecs: string[],
  options?: ConnectOptions,
): Promise<void> {
  // As one pack, a download is there whole or not at all. Unpacked, a commit could be left without its files.
  const command = ['-c', 'fetch.unpackLimit=1', 'fetch', '--prune', '--no-recurse-submodules', '--progress'];
  await pRetry(() => download(command, url, refspecs, { ...options, gitDir }), {
    retries: 4,
    minTimeout: 100,
    // Another process is moving the same ref, or was killed while it did.
    async shouldRetry({ error }) {
      if (!/cannot lock ref|\.lock'|unable to update local ref/.test(error.message)) return false;
      const locks = (await readdir(gitDir, { recursive: true })).filter((name) => name.endsWith('.lock'));
      for (const lock of locks) await removeIfOlder(join(gitDir, lock), MINUTE);
      return true;
    },
  });
}

async function removeIfOlder(path: string, ageMs: number): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (found && found.mtimeMs < Date.now() - ageMs) await rm(path, { recursive: true, force: true });
}

function remoteAt(url: string): NonNullable<Outlet['remote']> {
  const address = parseRepositoryUrl(url);
  if (!address) throw notFetchable(url);
  // The user's `insteadOf` may turn one form into another.
  return { target: address.url, transports: ['https', 'ssh', address.transport] };
}

async function download(
  command: string[],
  url: string,
  rest: string[],
  { onProgress, ...options }: ConnectOptions & Pick<GitOptions, 'gitDir'> = {},
): Promise<void> {
  const { target, transports } = remoteAt(url);
  const onStderr = (text: string): void => progressIn(text).forEach((progress) => onProgress?.(progress));
  try {
    await runGit([...command, '--', target, ...rest], {
      ...options,
      transports,
      onStderr,
      patienceMs: 30_000,
    });
  } catch (error) {
    if (!isFailure(error) || error instanceof MissingProgram) throw error;
    const advice = `Check that "git ls-remote ${target}" works in a terminal without asking anything.`;
    throw new Failure(error.code, `${repositoryName(url)} could not be fetched. ${error.message}\n${advice}`);
  }
}

export function notFetchable(url: string): Failure {
  const shown = JSON.stringify(withoutCredentials(url));
  return new Failure(
    'invalid',
    `Kadastre does not fetch ${shown}: it takes only a plain https, http, ssh or git URL. Name your clone instead.`,
  );
}

function progressIn(text: string): MirrorProgress[] {
  const last = [...text.matchAll(/([A-Z][a-z]+ (?:objects|deltas)): +(\d+)%/g)].slice(-1);
  return last.map(([, step = '', percent]) => ({ type: 'progress', step, percent: Number(percent) }));
}
