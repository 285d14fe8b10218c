import { Failure } from '#core/api/failure.ts';
import { runGit } from '#server/git/git.ts';
import type { LocalRepository } from './git-source.ts';

const MAIN = 'refs/heads/main';

/** Stands in for a forge's pull requests: each branch that main lacks is one. */
export interface Forge {
  /** Newest first. */
  openBranches(): Promise<string[]>;
  merge(branch: string): Promise<void>;
}

export function forgeOf({ clone: gitDir }: LocalRepository): Forge {
  const git = async (...args: string[]): Promise<string> => (await runGit(args, { gitDir })).trim();

  async function openBranches(...filters: string[]): Promise<string[]> {
    const options = [`--no-merged=${MAIN}`, '--sort=-committerdate', '--format=%(refname:lstrip=2)'];
    return (await git('for-each-ref', ...options, ...filters, 'refs/heads')).split('\n').filter(Boolean);
  }

  return {
    openBranches,
    /** By fast-forward, which needs no working tree. */
    async merge(branch) {
      const main = await git('rev-parse', MAIN);
      if (!(await openBranches()).includes(branch))
        throw new Failure('not-found', `No branch named ${branch} is waiting to be merged.`);
      if (!(await openBranches(`--contains=${main}`)).includes(branch))
        throw new Failure('conflict', `main has moved since ${branch} was made. Commit the fix again.`);
      await git('update-ref', MAIN, `refs/heads/${branch}`, main);
    },
  };
}
