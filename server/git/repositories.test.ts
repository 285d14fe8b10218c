import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { makeRepository, scratchFolder, serveRepository } from '#test/git.ts';
import { runGit } from './git.ts';
import { openRepositories, withClone } from './repositories.ts';

afterEach(() => vi.unstubAllEnvs());

async function setUp() {
  const made = makeRepository({ a: 'a\n' });
  const served = await serveRepository(made);
  onTestFinished(served.close);
  const home = scratchFolder();
  const env = { XDG_STATE_HOME: join(home, 'state'), XDG_CACHE_HOME: join(home, 'cache') };
  return {
    made,
    served,
    url: served.url,
    home,
    mirrors: join(home, 'cache/kadastre/mirrors'),
    state: join(home, 'state/kadastre/repositories'),
    /** Each shares nothing with the last but the disk, as another process would. */
    open: (configured = []) => openRepositories(configured, env),
  };
}

function script(body) {
  const path = join(scratchFolder(), 'program');
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

test('a repository is read only between connecting and removing it, and its credentials go nowhere', async () => {
  const { made, served, url, home, mirrors, state, open } = await setUp();
  const [repositories, other] = [open(), open()];
  expect(await other.find(url)).toBeUndefined();
  expect(served.requests).toEqual([]);

  const progress = [];
  const onProgress = (event) => progress.push(event);
  await repositories.connect({ url: url.replace('//', '//me:hunter2@') }, { onProgress });
  expect(progress.at(-1)).toMatchObject({ percent: 100 });
  expect(await other.list()).toEqual([{ url, configured: false }]);
  expect(await (await other.find(url.replace('.git', '/'))).resolve('main')).toBe(made.first);
  const kept = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  expect(kept.filter((path) => statSync(path).isFile() && readFileSync(path).includes('hunter2'))).toEqual(
    [],
  );
  const record = join(state, readdirSync(state)[0]);
  expect(JSON.parse(readFileSync(record, 'utf8'))).toEqual({ version: 1, url });
  expect([mirrors, state, record].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);

  await repositories.remove(url);
  expect([await other.find(url), await other.list(), readdirSync(mirrors)]).toEqual([undefined, [], []]);
});

test('a mirror fetches only what it lacks or is asked for afresh, and is made again once deleted', async () => {
  const { made, served, url, mirrors, open } = await setUp();
  const repository = await open([{ url: url.replace('fleet.git', '*') }]).find(url);
  expect(await repository.resolve(undefined)).toBe(made.first);
  const second = made.commit({ a: 'b\n' });
  served.requests.length = 0;
  expect([await repository.resolve('main'), await repository.resolve(made.first, { fresh: true })]).toEqual([
    made.first,
    made.first,
  ]);
  expect(served.requests).toEqual([]);
  expect(await repository.resolve(second)).toBe(second);

  const aside = made.commit({ a: 'c\n' });
  made.git('update-ref', 'refs/pull/1/head', aside);
  made.git('reset', '--hard', made.first);
  expect(await repository.resolve('main', { fresh: true })).toBe(made.first);
  expect(await repository.resolve(aside)).toBe(aside);
  made.git('switch', '-c', 'trunk', second);
  made.git('branch', '-D', 'main');
  expect(await repository.resolve(undefined, { fresh: true })).toBe(second);
  await expect(repository.resolve('main', { fresh: true })).rejects.toThrow('ops/fleet has no branch');

  rmSync(mirrors, { recursive: true });
  expect(String(await repository.filesAt(second).read('a'))).toBe('b\n');
  served.hooks.before = () => 503;
  await expect(repository.resolve('trunk', { fresh: true })).rejects.toThrow('could not be fetched');
});

test('processes share a mirror, even after one was killed with a ref locked', async () => {
  const { made, url, mirrors, open } = await setUp();
  const all = await Promise.all([1, 2, 3].map(() => open([{ url }]).find(url)));
  const tips = () => Promise.all(all.map((each) => each.resolve('main', { fresh: true })));
  expect(await tips()).toEqual(all.map(() => made.first));
  expect(readdirSync(mirrors)).toHaveLength(1);

  const lock = join(mirrors, readdirSync(mirrors)[0], 'refs/heads/main.lock');
  writeFileSync(lock, '');
  utimesSync(lock, 0, 0);
  const second = made.commit({ a: 'b' });
  expect(await tips()).toEqual(all.map(() => second));
});

test('a download that is under way or was stopped is not taken for a mirror', async () => {
  const { made, served, url, mirrors, open } = await setUp();
  const left = new AbortController();
  served.hooks.before = () => new Promise(() => {});
  const connecting = open().connect({ url }, { signal: left.signal });
  await vi.waitUntil(() => served.requests.length > 0, 20_000);
  served.hooks.before = undefined;
  expect(await (await open([{ url }]).find(url)).resolve('main')).toBe(made.first);

  left.abort();
  await expect(connecting).rejects.toThrow('aborted');
  expect(await open().list()).toEqual([]);
  expect(readdirSync(mirrors)).toHaveLength(1);
});

test('a server that wants a password gets no prompt, and a silent one is given up on', async () => {
  const { served, url, open } = await setUp();
  const askpass = script('touch "$0.ran"');
  vi.stubEnv('GIT_ASKPASS', askpass).stubEnv('SSH_ASKPASS', askpass);
  served.hooks.before = () => 401;
  await expect(open().connect({ url: url.replace('//', '//me:hunter2@') })).rejects.toThrow(
    `git ls-remote ${url}`,
  );
  expect(existsSync(`${askpass}.ran`)).toBe(false);
  expect(served.requests.filter(({ authorization }) => authorization)).toEqual([]);
  expect(await open().list()).toEqual([]);

  served.hooks.before = () => new Promise(() => {});
  await expect(runGit(['ls-remote', url], { transports: ['http'], patienceMs: 200 })).rejects.toThrow(
    'did not answer',
  );
});

test("the user's credential helper is used, and their hooks are not", async () => {
  const { served, url, home, open } = await setUp();
  const helper = script('echo username=me; echo password=mine');
  writeFileSync(join(home, 'reference-transaction'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  writeFileSync(join(home, 'config'), `[credential]\nhelper = ${helper}\n[core]\nhooksPath = ${home}\n`);
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(home, 'config'));
  served.hooks.before = () =>
    served.requests.at(-1).authorization === `Basic ${btoa('me:mine')}` ? undefined : 401;
  expect(await open().connect({ url })).toMatchObject({ url });
});

test('what is connected over SSH serves its HTTPS form, and ssh has no terminal to ask on', async () => {
  const { made, open } = await setUp();
  // A stand-in for ssh, which connects to nothing.
  const ssh = script(
    `(: </dev/tty) 2>/dev/null && exit 1\n[ "$SSH_ASKPASS_REQUIRE" = never ] && exec git upload-pack ${made.folder}`,
  );
  vi.stubEnv('GIT_SSH_COMMAND', ssh).stubEnv('GIT_SSH_VARIANT', 'simple');
  await open().connect({ url: 'git@git.invalid:ops/fleet.git' });
  const second = made.commit({ a: 'b' });
  expect(await (await open().find('https://git.invalid/ops/fleet')).resolve(second)).toBe(second);
});

test('a click connects no local folder, program or option, but the config file may name a folder', async () => {
  const { made, open } = await setUp();
  const [program, local] = [script('touch "$0.ran"'), `file://${made.folder}`];
  for (const url of [local, made.folder, `ext::${program}`, `--upload-pack=${program}`]) {
    await expect(open().connect({ url }), url).rejects.toThrow('Kadastre does not fetch');
    expect(await open([{ url: '*' }]).find(url)).toBeUndefined();
  }
  expect(existsSync(`${program}.ran`)).toBe(false);
  expect(await (await open([{ url: local }]).find(local)).resolve('main')).toBe(made.first);
  await expect(open([{ url: local }]).remove(local)).rejects.toThrow('Remove it there');
});

test('a clone is connected with no download, and outlives its connection', async () => {
  const { made, served, url, home, state, open } = await setUp();
  await expect(open().connect({ url, clone: 'fleet' })).rejects.toThrow('full path');
  await expect(open().connect({ url, clone: home })).rejects.toThrow('cannot be read as a Git clone');
  await open().connect({ url, clone: made.folder });
  expect(await (await open().find(url)).resolve('main', { fresh: true })).toBe(made.first);
  expect(served.requests).toEqual([]);

  writeFileSync(join(state, readdirSync(state)[0]), JSON.stringify({ version: 2, url }));
  await expect(open().list()).rejects.toThrow('from a newer Kadastre');
  await open().remove(url);
  expect([await open().list(), made.head()]).toEqual([[], made.first]);
});

test("a clone for one run stands for the object's repository and its own remotes, and no other", async () => {
  const { made, url, open } = await setUp();
  made.git('remote', 'add', 'upstream', `${url}/known`);
  const repositories = await withClone(open(), made.folder);
  expect(await (await repositories.find(url)).resolve('main')).toBe(made.first);
  expect(await repositories.find(`${url}/known`)).toBeDefined();
  expect(await repositories.find(`${url}/other`)).toBeUndefined();
  expect(await open().list()).toEqual([]);
});

test('a clone of the second repository of a source does not stand for the first', async () => {
  const { made, url, open } = await setUp();
  const urls = [`${url}/chart`, `${url}/values`];
  made.git('remote', 'add', 'origin', urls[1]);
  const repositories = await withClone(open(), made.folder);
  const found = await Promise.all(urls.map((each) => repositories.find(each, urls)));
  expect(found.map(Boolean)).toEqual([false, true]);
});
