import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withNote } from '#core/api/failure.ts';
import type { FileEdits } from '#core/source/files.ts';
import { runGit } from './git.ts';

// Commits are made from git's objects, so a clone's working tree, index and HEAD take no part.

/** What a commit is to hold. */
export interface Content {
  base: string;
  /** The base's tree with the edits. */
  tree: string;
}

/** These would have git write beside the repository's own index, or leave files out of ours. */
const PLAIN_INDEX = ['core.splitIndex', 'core.sparseCheckout', 'index.sparse'].flatMap((key) => [
  '-c',
  `${key}=false`,
]);

/** The texts are stored as they are, with no filter or change of line ends. A file keeps its mode. */
export async function writeContent(gitDir: string, base: string, edits: FileEdits): Promise<Content> {
  const folder = await mkdtemp(join(tmpdir(), 'kadastre-index-'));
  const git = async (args: string[], input?: string): Promise<string> =>
    (await runGit([...PLAIN_INDEX, ...args], { gitDir, indexFile: join(folder, 'index'), input })).trim();
  try {
    await git(['read-tree', base]);
    for (const [path, text] of edits) {
      const [mode] = (await git(['ls-tree', '--full-tree', base, '--', path])).split(' ');
      const blob = await git(['hash-object', '-w', '--no-filters', '--stdin'], text);
      await git(['update-index', '--add', '--cacheinfo', mode || '100644', blob, path]);
    }
    // A partial clone lacks files that it has never needed.
    return { base, tree: await git(['write-tree', '--missing-ok']) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** With the user's own identity, and signed if their commits are: `commit-tree` does not look that up itself. */
export async function writeCommit(gitDir: string, { base, tree }: Content, message: string): Promise<string> {
  const signs = await runGit(['config', '--type=bool', '--default=false', 'commit.gpgSign'], { gitDir });
  const flags = signs.trim() === 'true' ? ['-S'] : [];
  try {
    return (
      await runGit(['commit-tree', ...flags, '-p', base, tree], { gitDir, input: `${message}\n` })
    ).trim();
  } catch (error) {
    const needs =
      flags.length > 0 ? 'user.name, user.email and an unlocked signing key' : 'user.name and user.email';
    throw withNote(error, `Nothing was committed. Git needs your ${needs}.`);
  }
}

export async function messageOf(gitDir: string, commit: string): Promise<string> {
  const text = await runGit(['cat-file', 'commit', commit], { gitDir });
  return text.slice(text.indexOf('\n\n')).trim();
}

/** The changed lines and those around them, without what differs when they merely move. */
async function patchBetween(gitDir: string, from: string, to: string): Promise<string> {
  const patch = await runGit(['diff-tree', '-p', '--no-textconv', '--no-ext-diff', '--text', from, to], {
    gitDir,
  });
  return patch.replaceAll(/^(index |@@ ).*$/gm, '');
}

/** Whether merging `commit` into the content's base brings one commit, which makes the content's change. */
export async function holds(gitDir: string, commit: string, { base, tree }: Content): Promise<boolean> {
  const ahead = await runGit(['rev-list', '--parents', '--max-count=2', `${base}..${commit}`], { gitDir });
  const [, parent, ...more] = ahead.trim().split(/\s/);
  if (parent === undefined || more.length > 0) return false;
  return (await patchBetween(gitDir, parent, commit)) === (await patchBetween(gitDir, base, tree));
}
