import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { findBinaries } from './find.ts';
import { findProgram, installProgram } from './programs.ts';

const PROGRAMS = ['etcd', 'kube-apiserver', 'kubectl'];

/** Stands in for a package manager: each program that it "installs" holds the arguments. */
const WORKING_CONDA =
  'mkdir -p "$5/bin"; for name in etcd kube-apiserver; do echo "$@" > "$5/bin/$name"; done';

let home, unpacked, server, archive, downloads, lines;

beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), 'kadastre-test-'));
  unpacked = join(home, 'controller-tools/envtest');
  mkdirSync(unpacked, { recursive: true });
  for (const name of PROGRAMS) writeFileSync(join(unpacked, name), name);
  const bytes = execFileSync('tar', ['-czf', '-', '-C', home, 'controller-tools']);
  downloads = 0;
  lines = [];
  server = createServer((request, response) => {
    downloads++;
    response.statusCode = request.url === '/envtest.tar.gz' ? 200 : 404;
    response.end(bytes);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const sha512 = createHash('sha512').update(bytes).digest('hex');
  archive = { url: `http://127.0.0.1:${server.address().port}/envtest.tar.gz`, sha512 };
});

afterEach(() => {
  server.close();
  rmSync(home, { recursive: true });
});

const find = (env = {}) =>
  findBinaries((line) => lines.push(line), { XDG_CACHE_HOME: home, PATH: home, ...env }, archive);
const provideConda = (script) =>
  writeFileSync(join(home, 'mamba'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

test('KUBEBUILDER_ASSETS comes first, and must be complete', async () => {
  provideConda(WORKING_CONDA);
  expect(await find({ KUBEBUILDER_ASSETS: unpacked })).toBe(unpacked);
  await expect(find({ KUBEBUILDER_ASSETS: home })).rejects.toThrow('lacks etcd and kube-apiserver');
});

test('conda-forge comes before the archive, in the chosen version', async () => {
  provideConda(WORKING_CONDA);
  const folder = await find({ KADASTRE_KUBERNETES_VERSION: 'v1.31.4' });
  expect(readFileSync(join(folder, 'etcd'), 'utf8')).toContain('-c conda-forge kubernetes-server=1.31.4');
  expect(downloads).toBe(0);
});

test('the archive is downloaded with progress, once, when conda fails', async () => {
  provideConda('exit 1');
  const folder = await find();
  expect(readdirSync(folder)).toEqual(PROGRAMS);
  expect(lines).toContain('Downloaded 100%');
  expect(await find()).toBe(folder);
  expect(downloads).toBe(1);
});

test('conda-forge replaces a cached archive once it can be had', async () => {
  const fromArchive = await find();
  provideConda(WORKING_CONDA);
  const folder = await find();
  expect(folder).not.toBe(fromArchive);
  expect(readFileSync(join(folder, 'etcd'), 'utf8')).toContain('-c conda-forge');
});

test.each([
  ['sha512', 'does not match its pinned'],
  ['url', 'status 404'],
])('an archive with a wrong %s is refused, and nothing is cached', async (field, cause) => {
  archive[field] += '0';
  await expect(find()).rejects.toThrow(cause);
  expect(readdirSync(join(home, 'kadastre'), { recursive: true })).toEqual([]);
});

test('a chosen version is never replaced by that of the archive', async () => {
  provideConda('echo "no such package" >&2; exit 1');
  await expect(find({ KADASTRE_KUBERNETES_VERSION: '1.30.3' })).rejects.toThrow('no such package');
  await expect(find({ KADASTRE_KUBERNETES_VERSION: '../latest' })).rejects.toThrow('not a version');
  expect(downloads).toBe(0);
});

test('a cache that has Kubernetes gains a further program, once and only whole', async () => {
  const env = { XDG_CACHE_HOME: home, PATH: `${home}:/bin` };
  const install = () => installProgram('flux', (line) => lines.push(line), env);
  provideConda(WORKING_CONDA);
  await find(env);
  await expect(install()).rejects.toThrow('did not provide flux');
  expect(findProgram('flux', env)).toBeUndefined();

  provideConda('mkdir -p "$5/bin"; echo "$@" > "$5/bin/flux"');
  await install();
  provideConda('exit 1');
  await install();
  expect(readFileSync(findProgram('flux', env), 'utf8')).toMatch(/-c conda-forge flux=\d/);
});
