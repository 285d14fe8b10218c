import pRetry from 'p-retry';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { FileEdits } from '#core/source/files.ts';
import { type Content, holds, messageOf, writeCommit, writeContent } from './commit.ts';
import { runGit } from './git.ts';
import { checkName, firstCommit, isCommitId } from './history.ts';
import type { Outlet, Repository } from './repository.ts';

/** One commit on a branch of its own. */
export interface NewBranch {
  name: string;
  /** The commit that it starts from, and the branch whose tip that is meant to be. */
  base: { commit: string; branch?: string };
  edits: FileEdits;
  message: string;
  /** Whether `message` replaces that of a commit which an earlier run made and did not push. */
  reword?: boolean;
}

type Remote = NonNullable<Outlet['remote']>;

/** The base has moved on the remote, so the edits must be made and proven again. */
export class BaseMoved extends Failure {}

const headOf = (branch: string): string => `refs/heads/${branch}`;

const taken = (name: string): Failure =>
  new Failure('exists', `The branch ${name} exists and holds something else. Choose another name.`);

function checkBranch({ name, base }: NewBranch): void {
  checkName(name);
  if (name === 'HEAD' || name.startsWith('refs/') || isCommitId(name))
    throw new Failure('invalid', `${name} cannot be the name of a branch.`);
  if (name === base.branch)
    throw new Failure('invalid', `The reconciler follows ${name}. Name a new branch, to be merged into it.`);
}

/** To move a branch that is checked out, even one with no commit yet, would change what `git status` says. */
async function isCheckedOut(gitDir: string, ref: string): Promise<boolean> {
  return (await runGit(['worktree', 'list', '--porcelain'], { gitDir }))
    .split('\n')
    .includes(`branch ${ref}`);
}

/** Moves the ref only from where it was seen, so that two runs at once end with one commit. */
async function setBranch({ gitDir, isClone }: Outlet, branch: NewBranch, content: Content): Promise<string> {
  const { name, message, reword } = branch;
  const ref = isClone ? headOf(name) : `refs/proposed/${name}`;
  const earlier = await firstCommit(gitDir, [ref]);
  const isOurs = earlier !== undefined && (await holds(gitDir, earlier, content));
  if (isOurs && (!reword || (await messageOf(gitDir, earlier)) === message)) return earlier;
  if (isClone && earlier && !isOurs) throw taken(name);
  if (await isCheckedOut(gitDir, ref))
    throw new Failure(
      'exists',
      `The branch ${name} is checked out, so Kadastre leaves it. Choose another name.`,
    );
  const commit = await writeCommit(gitDir, content, message);
  await runGit(['update-ref', '--no-deref', ref, commit, earlier ?? ''], { gitDir });
  return commit;
}

const commitOnce = (outlet: Outlet, branch: NewBranch, content: Content): Promise<string> =>
  pRetry(() => setBranch(outlet, branch, content), {
    retries: 3,
    minTimeout: 100,
    shouldRetry: ({ error }) => error.message.includes('cannot lock ref'),
  });

/** Makes the branch on this machine, or finds it as an earlier run left it. Gives its commit. */
export async function makeBranch(repository: Repository, branch: NewBranch): Promise<string> {
  checkBranch(branch);
  const outlet = await repository.outlet();
  return commitOnce(outlet, branch, await writeContent(outlet.gitDir, branch.base.commit, branch.edits));
}

const reach = (
  gitDir: string,
  { target, transports }: Remote,
  command: string[],
  refs: string[],
): Promise<string> => runGit([...command, '--', target, ...refs], { gitDir, transports });

/** Where the remote has each of these branches. */
async function tipsOn(gitDir: string, remote: Remote, branches: string[]): Promise<(string | undefined)[]> {
  const listing = await reach(gitDir, remote, ['ls-remote'], branches.map(headOf));
  const tips = new Map(listing.split('\n').map((line) => line.split('\t').toReversed() as [string, string]));
  return branches.map((name) => tips.get(headOf(name)));
}

/** The user's config could otherwise send tags and submodules along. */
const PUSH = ['push', '--no-follow-tags', '--recurse-submodules=no', '--progress'];

/**
 * Makes the branch and pushes it, and gives its commit.
 * - A branch that the remote has is never moved. If it holds this change, an earlier run pushed it, and that is all.
 * - If the remote refuses or cannot be reached, the commit stays on this machine for the next run.
 */
export async function pushBranch(repository: Repository, branch: NewBranch): Promise<string> {
  checkBranch(branch);
  const { name, base } = branch;
  const outlet = await repository.outlet();
  const { gitDir, remote } = outlet;
  const content = await writeContent(gitDir, base.commit, branch.edits);
  const notPushed = (error: unknown): unknown =>
    withNote(
      error,
      `\nThe push of ${name} did not go through. Its commit is kept: try again, or take the diff.`,
    );

  async function keepAndFail(error: unknown): Promise<never> {
    await commitOnce(outlet, branch, content);
    throw notPushed(error);
  }

  if (!remote) return keepAndFail(new Failure('invalid', 'Your clone has no remote for this repository.'));
  const [pushed, baseTip] = await tipsOn(gitDir, remote, [name, base.branch ?? name]).catch(keepAndFail);
  if (base.branch && baseTip && baseTip !== base.commit) {
    const advice = outlet.isClone ? 'Run git fetch in your clone, and try again.' : 'Try again.';
    throw new BaseMoved('stale', `${base.branch} has moved since this edit was proven. ${advice}`);
  }
  if (pushed) {
    const known = await repository.resolve(pushed).catch((error: unknown) => {
      throw isFailure(error, 'not-found') ? taken(name) : error;
    });
    if (await holds(gitDir, known, content)) return known;
    throw taken(name);
  }

  const commit = await commitOnce(outlet, branch, content);
  await reach(gitDir, remote, PUSH, [`${commit}:${headOf(name)}`]).catch(async (error: unknown) => {
    // The remote may have taken it before the connection broke, or from a run beside this one.
    const [tip] = await tipsOn(gitDir, remote, [name]).catch(() => []);
    if (tip !== commit) throw notPushed(error);
  });
  return commit;
}
