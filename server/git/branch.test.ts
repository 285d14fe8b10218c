import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { makeRepository, scratchFolder, serveRepository } from '#test/git.ts';
import { makeBranch, pushBranch } from './branch.ts';
import { openClone } from './clone.ts';
import { openMirror } from './mirror.ts';

const FILES = { 'apps/a.yaml': 'replicas: 1\r\n', README: 'Fleet\n', '.gitattributes': '*.yaml -text\n' };
const EDITS = new Map([
  ['apps/a.yaml', 'replicas: 2\r\n'],
  ['apps/new é/patch.yaml', 'new: true\n'],
]);

/** A remote, and the user's clone of it. */
function setUp() {
  const remote = makeRepository(FILES);
  const folder = join(scratchFolder(), 'clone');
  remote.git('clone', '--quiet', '--template=', '.', folder);
  const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();
  git('config', 'user.name', 'Test User');
  git('config', 'user.email', 'user@example.com');
  const branch = {
    name: 'fix/a',
    base: { commit: remote.first, branch: 'main' },
    edits: EDITS,
    message: 'Fix a',
  };
  return { remote, folder, git, clone: openClone(folder, remote.url), branch };
}

function refuseAll({ folder }) {
  const hook = join(folder, '.git', 'hooks', 'pre-receive');
  mkdirSync(join(hook, '..'));
  writeFileSync(hook, '#!/bin/sh\necho "Name a ticket" >&2\nexit 1\n', { mode: 0o755 });
  return () => rmSync(hook);
}

test('commits as the user, and leaves the working tree, index, stash, HEAD and remote as they were', async () => {
  const { remote, folder, git, clone, branch } = setUp();
  git('switch', '--quiet', '--create', 'mine');
  for (const step of [['stash'], ['add', 'README'], ['status']]) {
    writeFileSync(join(folder, 'README'), step[0]);
    git(...step);
  }
  const state = () => [
    ...['.git/index', '.git/HEAD', 'README', 'apps/a.yaml'].map((file) =>
      readFileSync(join(folder, file), 'hex'),
    ),
    git('rev-parse', 'HEAD', 'stash', 'main'),
    remote.git('for-each-ref'),
  ];
  const before = state();
  const commit = await makeBranch(clone, branch);
  expect(state()).toEqual(before);
  expect(git('log', '-1', '--format=%H %P %an %ce %s', 'fix/a')).toBe(
    `${commit} ${remote.first} Test User user@example.com Fix a`,
  );
  expect(git('diff', '--name-only', '-z', 'main', 'fix/a')).toBe([...EDITS.keys(), ''].join('\0'));
  expect(String(Buffer.from(await clone.filesAt(commit).read('apps/a.yaml')))).toBe('replicas: 2\r\n');
});

test("keeps a file's mode", async () => {
  const { folder, git, clone, branch } = setUp();
  chmodSync(join(folder, 'apps/a.yaml'), 0o755);
  git('commit', '--all', '--message', 'Make it executable');
  await makeBranch(clone, { ...branch, base: { commit: git('rev-parse', 'HEAD') } });
  expect(git('ls-tree', 'fix/a', 'apps/a.yaml')).toMatch(/^100755/);
});

test('signs if the user does, and makes no commit if that fails', async () => {
  const { folder, git, clone, branch } = setUp();
  // A stand-in for gpg, which speaks as much of its protocol as git reads.
  const signer = join(folder, '..', 'signer');
  git('config', 'commit.gpgSign', 'yes');
  git('config', 'gpg.program', signer);
  await expect(makeBranch(clone, branch)).rejects.toThrow('an unlocked signing key');
  expect(git('branch', '--list', 'fix/a')).toBe('');
  const script = '#!/bin/sh\ncat >/dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho signed\n';
  writeFileSync(signer, script, { mode: 0o755 });
  expect(git('cat-file', 'commit', await makeBranch(clone, branch))).toContain('gpgsig signed');
});

test('a refused push keeps its commit, which the next run pushes, even after the base has moved', async () => {
  const { remote, git, clone, branch } = setUp();
  const allow = refuseAll(remote);
  await expect(pushBranch(clone, branch)).rejects.toThrow(/Name a ticket[^]*Its commit is kept/);
  const kept = git('rev-parse', 'fix/a');
  allow();
  const commit = remote.commit({ README: 'Moved\n' });
  await expect(pushBranch(clone, branch)).rejects.toThrow(/main has moved.*git fetch/);
  git('fetch');
  const moved = { ...branch, base: { commit, branch: 'main' } };
  expect([await pushBranch(clone, moved), await pushBranch(clone, moved)]).toEqual([kept, kept]);
  expect(remote.git('rev-parse', 'fix/a')).toBe(kept);
});

test('a new message replaces that of a refused commit, and never that of a pushed one', async () => {
  const { remote, clone, branch } = setUp();
  await makeBranch(clone, branch);
  for (const message of ['OPS-1 Fix a', 'Too late'])
    await pushBranch(clone, { ...branch, message, reword: true });
  expect(remote.git('log', '--format=%s', 'main..fix/a')).toBe('OPS-1 Fix a');
});

test('two runs at once end with one commit', async () => {
  const { remote, clone, branch } = setUp();
  const commits = await Promise.all(
    ['One', 'Two'].map((message) => pushBranch(clone, { ...branch, message })),
  );
  expect(commits).toEqual(Array(2).fill(remote.git('rev-parse', 'fix/a')));
});

test('moves no branch that exists, and pushes no tag', async () => {
  const { remote, git, clone, branch } = setUp();
  remote.git('branch', 'release');
  git('branch', 'mine');
  const before = remote.git('for-each-ref');
  for (const name of ['release', 'mine', 'main', 'HEAD', '--force', '+a:main', 'refs/heads/main'])
    await expect(pushBranch(clone, { ...branch, name })).rejects.toMatchObject({
      code: expect.stringMatching(/exists|invalid/),
    });
  expect([remote.git('for-each-ref'), git('rev-parse', 'mine')]).toEqual([before, remote.first]);
  git('config', 'push.followTags', 'true');
  git('tag', '--annotate', '--message', 'Private', 'private');
  await pushBranch(clone, branch);
  expect(remote.git('tag')).toBe('');
});

test('a mirror pushes over HTTP, and finds its push again after it was deleted', async () => {
  const { remote, branch } = setUp();
  remote.git('config', 'http.receivepack', 'true');
  const server = await serveRepository(remote);
  const config = join(scratchFolder(), 'config');
  writeFileSync(config, '[user]\nname = Test User\nemail = user@example.com\n');
  vi.stubEnv('GIT_CONFIG_GLOBAL', config);
  onTestFinished(() => void vi.unstubAllEnvs());
  onTestFinished(server.close);
  const open = () => openMirror(server.url, join(scratchFolder(), 'mirror.git'));
  const mirror = open();
  expect(
    await Promise.all([undefined, 'refs/heads/main', remote.first].map((name) => mirror.branchOf(name))),
  ).toEqual(['main', 'main', undefined]);

  server.hooks.before = () => 403;
  await expect(pushBranch(mirror, branch)).rejects.toThrow('Its commit is kept');
  server.hooks.before = undefined;
  await mirror.resolve('main', { fresh: true });
  const later = { ...branch, message: 'A second commit' };
  const commit = await pushBranch(mirror, later);
  expect(await pushBranch(open(), later)).toBe(commit);
  expect(remote.git('log', '--format=%an %s', 'main..fix/a')).toBe('Test User Fix a');
});
