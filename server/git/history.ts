import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { Failure } from '#core/api/failure.ts';
import type { Commit } from '#core/api/source.ts';
import { blobReader } from './blobs.ts';
import { runGit } from './git.ts';
import type { Repository } from './repository.ts';
import { readTree, type Tree } from './tree.ts';

// What is read in the same way from a mirror and from a clone.

type BlamedLine = Commit & { id: string };

const LOGGED = /^commit (\w+)\n\0(\w*)[^\0]*\0(\d+)\0([^\0]*)\0([^\n]*)/gm;

export const isCommitId = (name: string): boolean => /^([\da-f]{40}|[\da-f]{64})$/i.test(name);

/** Git's rules for a ref's name, which leave no room for an option, a refspec or an expression such as `main~3`. */
const NOT_A_NAME = /^$|^[-+/.]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|^@$|\/[/.]|[/.]$|\.lock(\/|$)/u;

export function checkName(name: string): void {
  if (name.length <= 1024 && !NOT_A_NAME.test(name)) return;
  throw new Failure('invalid', `${JSON.stringify(name)} is not the name of a branch, a tag or a commit.`);
}

function checkCommitId(commit: string): void {
  if (!isCommitId(commit)) throw new Failure('invalid', `${JSON.stringify(commit)} is not a commit's ID.`);
}

/** The commit of the first of these names that exists. */
export async function firstCommit(gitDir: string, names: string[]): Promise<string | undefined> {
  const input = names.map((name) => `${name}^{commit}\n`).join('');
  const answers = await runGit(['cat-file', '--batch-check=%(objectname)'], { gitDir, input });
  return answers.split('\n').find(isCommitId);
}

/** The first of these refs that exists, or the one that it stands for, as a remote's HEAD does for a branch. */
export async function firstRef(gitDir: string, refs: string[]): Promise<string | undefined> {
  const listing = await runGit(['for-each-ref', '--format=%(refname) %(symref)', '--', ...refs], { gitDir });
  const found = new Map(listing.split('\n').map((line) => line.split(' ') as [string, string]));
  const first = refs.find((ref) => found.has(ref));
  return first && (found.get(first) || first);
}

/** `locate` gives git's folder, once it is there. A commit never changes, so what was read of it is kept. */
export function openHistory(
  locate: () => Promise<string>,
): Pick<Repository, 'commitAsOf' | 'filesAt' | 'realPath' | 'timeOf' | 'log' | 'blame'> {
  let readBlob: ReturnType<typeof blobReader> | undefined;
  const trees = new LRUCache<string, Promise<Tree>>({ max: 8 });
  const blames = new LRUCache<string, Promise<(BlamedLine | undefined)[]>>({ max: 200 });

  const treeAt = (commit: string): Promise<Tree> =>
    kept(trees, commit, async () => {
      checkCommitId(commit);
      const gitDir = await locate();
      return readTree(gitDir, commit, (readBlob ??= blobReader(gitDir)));
    });

  return {
    async commitAsOf(commit, time) {
      checkCommitId(commit);
      const flags = ['--max-count=1', '--first-parent', `--min-age=${Math.floor(time.getTime() / 1000)}`];
      return (
        (await runGit(['rev-list', ...flags, commit, '--'], { gitDir: await locate() })).trim() || undefined
      );
    },
    filesAt: (commit) => ({
      list: async (folder) => (await treeAt(commit)).list(folder),
      read: async (path) => (await treeAt(commit)).read(path),
      realPath: async (path) => (await treeAt(commit)).realPath(path),
    }),
    realPath: async (commit, file) => (await treeAt(commit)).realPath(file),
    async timeOf(commit) {
      const args = ['rev-list', '--max-count=1', '--timestamp', '--end-of-options', commit];
      return parseInt(await runGit(args, { gitDir: await locate() })) * 1000;
    },
    async log(commit, paths, limit) {
      checkCommitId(commit);
      const flags = [
        `--max-count=${limit}`,
        '--first-parent',
        '--encoding=UTF-8',
        '--format=%x00%P%x00%ct%x00%an%x00%s',
      ];
      const text = await runGit(['rev-list', ...flags, commit, '--', ...paths.map((path) => path || '.')], {
        gitDir: await locate(),
      });
      return [...text.matchAll(LOGGED)].map(([, id = '', parent, seconds, author = '', subject = '']) => ({
        id,
        parent: parent || undefined,
        time: new Date(Number(seconds) * 1000).toJSON(),
        author,
        subject,
      }));
    },
    blame: (commit, file) =>
      kept(blames, `${commit}:${file}`, async () => {
        const path = await (await treeAt(commit)).realPath(file);
        // Without these, the repository's config could name a program to convert the text, or a file to read.
        const flags = ['--porcelain', '--no-textconv', '--no-ignore-revs-file', '--encoding=UTF-8'];
        const gitDir = await locate();
        const lines = parseBlame(await runGit(['blame', ...flags, commit, '--', path], { gitDir }));
        // Git blames the oldest commit of a shallow clone for all that came before it.
        const oldest = await readFile(join(gitDir, 'shallow'), 'utf8').catch(() => '');
        return lines.map((line) => (oldest.includes(line.id) ? undefined : line));
      }),
  };
}

function kept<Value>(
  cache: LRUCache<string, Promise<Value>>,
  key: string,
  load: () => Promise<Value>,
): Promise<Value> {
  const value = cache.get(key) ?? load();
  cache.set(key, value);
  value.catch(() => cache.delete(key));
  return value;
}

/** Each line of the file follows a tab, below its commit's ID. A commit is described only the first time. */
function parseBlame(text: string): BlamedLine[] {
  const commits = new Map<string, BlamedLine>();
  const lines: BlamedLine[] = [];
  let commit: BlamedLine = { id: '', author: '', time: '', subject: '' };
  for (const line of text.split('\n')) {
    const [key = ''] = line.split(' ', 1);
    const value = line.slice(key.length + 1);
    if (line.startsWith('\t')) lines.push(commit);
    else if (key === 'author') commit.author = value;
    else if (key === 'author-time') commit.time = new Date(Number(value) * 1000).toJSON() ?? '';
    else if (key === 'summary') commit.subject = value;
    else if (isCommitId(key)) {
      commit = commits.get(key) ?? { id: key, author: '', time: '', subject: '' };
      commits.set(key, commit);
    }
  }
  return lines;
}
