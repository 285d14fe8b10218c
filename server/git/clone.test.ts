import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { makeRepository, scratchFolder } from '#test/git.ts';
import { openClone } from './clone.ts';

afterEach(() => vi.unstubAllEnvs());

const open = ({ folder, url }) => openClone(folder, url);
const text = async (files, path) => new TextDecoder().decode(await files.read(path));

function cloneOf(made, ...flags) {
  const folder = scratchFolder();
  made.git('clone', ...flags, `file://${made.folder}`, folder);
  return { folder, url: made.url, git: (...args) => made.git('-C', folder, ...args) };
}

test('files and their history are those of the commit', async () => {
  const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index % 251);
  const made = makeRepository({ 'app/é\n*.yaml': 'a\nb\n', 'app2/empty': '', bytes });
  const second = made.commit({ 'app/é\n*.yaml': 'a\nauthor c\n' }, 'Change b');
  made.git('tag', '--annotate', '--message=One', 'v1', made.first);
  const repository = open(made);
  const names = [undefined, 'main', 'refs/heads/main', 'v1', made.first.slice(0, 8)];
  expect(await Promise.all(names.map((name) => repository.resolve(name)))).toEqual([
    second,
    second,
    second,
    made.first,
    made.first,
  ]);

  const files = repository.filesAt(made.first);
  expect(await files.list('app')).toEqual(['app/é\n*.yaml']);
  expect(await text(files, 'app/é\n*.yaml')).toBe('a\nb\n');
  const [large, empty, ...absent] = await Promise.all(
    ['bytes', 'app2/empty', 'app', 'none'].map((path) => files.read(path)),
  );
  expect([Buffer.compare(large, bytes), empty.length, absent]).toEqual([0, 0, [undefined, undefined]]);
  expect(await repository.blame(second, 'app/é\n*.yaml')).toEqual([
    { id: made.first, author: 'Test Author', subject: 'Add the files', time: expect.stringMatching(/Z$/) },
    expect.objectContaining({ id: second, subject: 'Change b' }),
  ]);
});

test('a link is followed only inside the repository', async () => {
  const outside = join(scratchFolder(), 'private');
  writeFileSync(outside, 'private');
  const made = makeRepository({
    'base/a.yaml': 'a',
    'prod/file': { link: '../base/a.yaml' },
    'prod/folder': { link: '../base' },
    'prod/absolute': { link: outside },
    'prod/above': { link: 'folder/../../private' },
    'prod/config': { link: '../.git/config' },
    'prod/loop': { link: 'loop' },
  });
  made.git('update-index', '--add', '--cacheinfo', `160000,${made.first},prod/module`);
  made.git('commit', '--message=Add a submodule');
  const repository = open(made);
  const files = repository.filesAt(made.head());
  expect(await files.list('prod')).toEqual(['prod/file', 'prod/folder/a.yaml']);
  expect([await text(files, 'prod/file'), await text(files, 'prod/folder/a.yaml')]).toEqual(['a', 'a']);
  expect(await repository.blame(made.head(), 'prod/folder/a.yaml')).toHaveLength(1);
  for (const path of ['prod/absolute', 'prod/above', '../private'])
    await expect(files.read(path)).rejects.toThrow(`${path} leads out of the repository`);
  expect(await files.read('prod/config')).toBeUndefined();
  await expect(files.read('prod/loop')).rejects.toThrow('a loop of links');
  await expect(files.list('prod/module')).rejects.toThrow('submodule');
});

test('a forged tree cannot name a file above its root', async () => {
  const made = makeRepository({ a: 'a' });
  const tree = made.git('rev-parse', 'HEAD^{tree}');
  const input = ['..', '.git', 'fine'].map((name) => `040000 tree ${tree}\t${name}\n`).join('');
  const forged = execFileSync('git', ['mktree'], { cwd: made.folder, input, encoding: 'utf8' }).trim();
  expect(
    await open(made)
      .filesAt(made.git('commit-tree', '-m', 'Forge', forged))
      .list(''),
  ).toEqual(['fine/a']);
});

test('a name that git could take for anything else is refused', async () => {
  const repository = open(makeRepository({ a: 'a' }));
  for (const name of [
    '--output=a',
    '+main',
    'main:a',
    'main~0',
    'main\nmain',
    '@{0}',
    ':/Add',
    '../a',
    '*',
    '',
  ])
    await expect(repository.resolve(name), name).rejects.toThrow('is not the name of');
  await expect(repository.filesAt('--output=a').list('')).rejects.toThrow("is not a commit's ID");
  await expect(repository.blame('--output=a', 'a')).rejects.toThrow("is not a commit's ID");
});

test('a clone is read as it is: nothing in it changes, and nothing that it names is run', async () => {
  const made = makeRepository({ a: 'pushed\n' });
  const clone = cloneOf(made);
  const later = made.commit({ a: 'not fetched\n' });
  for (const step of [
    ['commit', '--all', '--message=Not pushed'],
    ['stash'],
    ['add', 'a'],
    ['switch', '-c', 'work'],
  ]) {
    writeFileSync(join(clone.folder, 'a'), step[0]);
    clone.git(...step);
  }
  const program = join(scratchFolder(), 'program');
  writeFileSync(program, '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
  for (const key of [
    'core.fsmonitor',
    'core.pager',
    'diff.own.textconv',
    'filter.own.clean',
    'filter.own.smudge',
    'blame.ignoreRevsFile',
  ])
    clone.git('config', key, program);
  mkdirSync(join(clone.folder, '.git/info'), { recursive: true });
  writeFileSync(join(clone.folder, '.git/info/attributes'), 'a diff=own filter=own\n');
  const snapshot = () =>
    readdirSync(clone.folder, { recursive: true }).map((name) => [
      name,
      statSync(join(clone.folder, name)).mtimeMs,
    ]);
  const before = snapshot();
  vi.stubEnv('GIT_DIR', join(made.folder, '.git'));

  const repository = open(clone);
  expect([await repository.resolve('main', { fresh: true }), await repository.resolve(undefined)]).toEqual([
    made.first,
    made.first,
  ]);
  expect(await text(repository.filesAt(made.first), 'a')).toBe('pushed\n');
  expect(await repository.blame(made.first, 'a')).toMatchObject([{ id: made.first }]);
  await expect(repository.resolve(later)).rejects.toThrow('Run git fetch there');
  expect(existsSync(`${program}.ran`)).toBe(false);
  expect(snapshot()).toEqual(before);
});

test('a partial clone does not fetch what it lacks', async () => {
  const made = makeRepository({ a: 'a' });
  made.git('config', 'uploadpack.allowFilter', 'true');
  const clone = cloneOf(made, '--filter=blob:none', '--no-checkout');
  await expect(open(clone).filesAt(made.first).read('a')).rejects.toThrow(/lacks|could not fetch/);
});

test('a shallow clone blames no commit for what is older than itself', async () => {
  const made = makeRepository({ a: 'old\n' });
  made.commit({ b: 'b' });
  const last = made.commit({ a: 'old\nnew\n' });
  expect(await open(cloneOf(made, '--depth=2')).blame(last, 'a')).toMatchObject([undefined, { id: last }]);
});

test('reading one file after another takes two runs of git', async () => {
  const made = makeRepository(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`app/${n}`, `${n}`])));
  const trace = join(scratchFolder(), 'trace');
  vi.stubEnv('GIT_TRACE', trace);
  const files = open(made).filesAt(made.first);
  for (const path of await files.list('app')) expect(`app/${await text(files, path)}`).toBe(path);
  expect(readFileSync(trace, 'utf8').match(/(?<=built-in: git )(?!rev-parse)\S+/g)).toEqual([
    'ls-tree',
    'cat-file',
  ]);
});

test('a folder inside a clone names it, and any other is refused', async () => {
  const made = makeRepository();
  mkdirSync(join(made.folder, 'inside'));
  expect(await openClone(join(made.folder, 'inside'), made.url).resolve('main')).toBe(made.first);
  await expect(openClone(scratchFolder(), made.url).resolve('main')).rejects.toThrow(
    'cannot be read as a Git clone',
  );
  vi.stubEnv('PATH', scratchFolder());
  await expect(open(made).resolve('main')).rejects.toThrow('git is not on PATH');
});
