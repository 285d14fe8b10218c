import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeRepository } from '#test/git.ts';
import { forgeOf } from './forge.ts';

function withBranches(...names) {
  const { folder, url, git, commit } = makeRepository();
  for (const name of names) {
    git('checkout', '-b', name, 'main');
    commit({ [`${name}.txt`]: name });
  }
  return { git, forge: forgeOf({ url, clone: join(folder, '.git') }) };
}

test('a merged branch is in main, and waits no more', async () => {
  const { git, forge } = withBranches('fix/a');
  expect(await forge.openBranches()).toEqual(['fix/a']);
  await forge.merge('fix/a');
  expect(git('show', 'main:fix/a.txt')).toBe('fix/a');
  expect(await forge.openBranches()).toEqual([]);
});

test('a branch from an older main is refused, so that no commit is lost', async () => {
  const { git, forge } = withBranches('a', 'b');
  await forge.merge('a');
  await expect(forge.merge('b')).rejects.toThrow('main has moved since b was made');
  expect(git('rev-parse', 'main')).toBe(git('rev-parse', 'a'));
});

test.each(['main', 'absent', '--all', 'a~1'])('%s is no branch to merge', async (name) => {
  await expect(withBranches('a').forge.merge(name)).rejects.toMatchObject({ code: 'not-found' });
});
