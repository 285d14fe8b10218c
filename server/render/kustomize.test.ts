import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { binary, hasProgram } from '#test/binaries.ts';
import { makeRepository } from '#test/git.ts';
import { filesFrom, programs } from '#test/source.ts';
import { realPrograms } from './programs.ts';
import { parseRemoteBase } from './remote-base.ts';

const configMap = (name) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { a: 'b' } });
const builtin = (kind, settings) =>
  JSON.stringify({ apiVersion: 'builtin', kind, metadata: { name: 'x' }, ...settings });

const build = (kustomization, more = {}, using = programs) =>
  using.kustomize(
    filesFrom({
      'app/kustomization.yaml': JSON.stringify(kustomization),
      'app/a.yaml': configMap('a'),
      ...more,
    }),
    'app',
  );

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!hasProgram('kubectl'))('a build of a repository', () => {
  const outside = mkdtempSync(join(tmpdir(), 'kadastre-outside-'));
  const file = join(outside, 'private.yaml');
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(configMap('a'));
  });
  const origin = () => `http://127.0.0.1:${server.address().port}`;

  beforeAll(async () => {
    writeFileSync(file, configMap('a'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });
  afterAll(() => {
    server.close();
    rmSync(outside, { recursive: true });
  });

  it('reads only the files of its overlay, among 5,000 files and 200 overlays', async () => {
    const contents = {
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': configMap('a'),
      'base/unused.yaml': '',
    };
    for (let overlay = 0; overlay < 200; overlay++) {
      contents[`overlays/${overlay}/kustomization.yaml`] = `resources: [../../base]\nnamespace: n${overlay}`;
      for (let other = 0; other < 24; other++) contents[`overlays/${overlay}/${other}.yaml`] = '';
    }
    const files = { ...filesFrom(contents), list: vi.fn() };
    expect(await programs.kustomize(files, 'overlays/7')).toMatchObject([{ metadata: { namespace: 'n7' } }]);
    expect(files.reads).toEqual(['overlays/7/kustomization.yaml', 'base/kustomization.yaml', 'base/a.yaml']);
    expect(files.list).not.toHaveBeenCalled();
  });

  const PLACES = {
    resources: (path) => ({ resources: [path] }),
    'a key in another case': (path) => ({ Reſources: [path] }),
    bases: (path) => ({ bases: [path] }),
    components: (path) => ({ components: [path] }),
    crds: (path) => ({ crds: [path] }),
    configurations: (path) => ({ configurations: [path] }),
    openapi: (path) => ({ openapi: { path } }),
    patches: (path) => ({ patches: [{ PATH: path }] }),
    patchesJson6902: (path) => ({ patchesJson6902: [{ path, target: { name: 'a' } }] }),
    patchesStrategicMerge: (path) => ({ patchesStrategicMerge: [path] }),
    replacements: (path) => ({ replacements: [{ path }] }),
    files: (path) => ({ configMapGenerator: [{ name: 'b', files: [`key=${path}`] }] }),
    envs: (path) => ({ secretGenerator: [{ name: 'b', envs: [path] }] }),
    transformers: (path) => ({ transformers: [path] }),
    "a generator's settings": (path) => ({ generators: [builtin('ConfigMapGenerator', { files: [path] })] }),
    "a transformer's settings": (path) => ({
      transformers: [builtin('PatchStrategicMergeTransformer', { paths: [path] })],
    }),
  };

  it.each(Object.entries(PLACES))('refuses a path outside it, and any URL, in %s', async (_, naming) => {
    for (const path of [file, `${'../'.repeat(20)}${file}`, '..\\..\\private.yaml'])
      await expect(build(naming(path))).rejects.toThrow('leads outside the repository');
    for (const url of [`${origin()}/a.yaml`, `${origin()}/ops/fleet//base`, `file://${outside}`])
      await expect(build(naming(url))).rejects.toThrow(/downloads none|not connected/);
    expect(requests).toEqual([]);
  });

  it("checks a plugin's settings as their own build leaves them", async () => {
    const settings = (path) => ({
      'settings/kustomization.yaml': JSON.stringify({
        resources: ['generator.yaml'],
        patches: [
          { target: { name: 'x' }, patch: JSON.stringify([{ op: 'add', path: '/files', value: [path] }]) },
        ],
      }),
      'settings/generator.yaml': builtin('ConfigMapGenerator'),
    });
    expect(await build({ generators: ['../settings'] }, settings('a.yaml'))).toMatchObject([
      { data: { 'a.yaml': configMap('a') } },
    ]);
    await expect(build({ generators: ['../settings'] }, settings(file))).rejects.toThrow('leads outside');
  });

  it('follows a link only while it stays in the repository', async () => {
    const through = async (link, resource) => {
      const { url, first, repositories } = makeRepository({
        'app/kustomization.yaml': `resources: [${resource}]`,
        'app/link': { link },
        'common/a.yaml': configMap('a'),
      });
      return programs.kustomize((await repositories.find(url)).filesAt(first), 'app');
    };
    expect(await through('../common', 'link/a.yaml')).toHaveLength(1);
    await expect(through(file, 'link')).rejects.toThrow('leads out of the repository');
    await expect(through(`${'../'.repeat(20)}${outside}`, 'link/private.yaml')).rejects.toThrow(
      'leads out of the repository',
    );
  });

  it('does not take an inline patch for a path', async () => {
    const patch = `{${'/..'.repeat(20)}${file}`;
    await expect(build({ resources: ['a.yaml'], patchesStrategicMerge: [patch] })).rejects.toThrow(
      'does not build',
    );
  });

  it('builds a remote base from its connected repository, and stays inside that', async () => {
    const shared = filesFrom({
      'base/kustomization.yaml': 'resources: [../b.yaml]',
      'b.yaml': configMap('b'),
      'out/kustomization.yaml': 'resources: [../../source/app/a.yaml]',
    });
    const openRemote = vi.fn(async () => shared);
    const from = (folder) =>
      build(
        { resources: ['a.yaml', `${origin()}/ops/shared//${folder}?ref=v1`] },
        {},
        realPrograms({ openRemote }),
      );
    expect((await from('base')).map(({ metadata }) => metadata.name)).toEqual(['a', 'b']);
    expect(openRemote).toHaveBeenCalledWith(`${origin()}/ops/shared`, 'v1');
    await expect(from('out')).rejects.toThrow('leads outside');
    await expect(from('../source/app')).rejects.toThrow('leads outside');
    expect(requests).toEqual([]);
  });

  it.each([
    [
      { generators: ['{ apiVersion: viaduct.ai/v1, kind: ksops, metadata: { name: x } }'] },
      'uses the plugin ksops',
    ],
    [{ generators: [builtin('HelmChartInflationGenerator')] }, 'runs no plugins'],
    [
      { transformers: [`{ apiVersion: v1, kind: List, items: [{ apiVersion: x/v1, kind: Exec }] }`] },
      'uses the plugin Exec',
    ],
    [{ helmCharts: [{ name: 'redis' }] }, 'uses the Helm chart redis'],
    [{ resources: ['absent.yaml'] }, 'app/kustomization.yaml needs app/absent.yaml'],
    [{ resources: ['.'] }, 'in a circle'],
    [{ resources: ['a.yaml', 'a.yaml'] }, /^app does not build.*already registered/s],
  ])('says why it cannot build %j', async (kustomization, message) => {
    await expect(build(kustomization)).rejects.toThrow(message);
  });

  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 's' },
    stringData: { password: 'hunter2' },
  };
  it.each([
    ['a literal', { secretGenerator: [{ name: 's', literals: ['user=admin', 'hunter2'] }] }, {}],
    [
      'a file of variables',
      { secretGenerator: [{ name: 's', envs: ['s.env'] }] },
      { 'app/s.env': Buffer.from('password=hunter2\xff', 'latin1') },
    ],
    [
      'an inline patch',
      { resources: ['a.yaml'], patches: [{ patch: JSON.stringify({ ...secret, metadata: {} }) }] },
      {},
    ],
    [
      'a broken patch',
      { resources: ['a.yaml'], patches: [{ patch: 'kind: Secret\nstringData:\n  password: "hunter2' }] },
      {},
    ],
    [
      'a JSON patch',
      {
        resources: ['a.yaml'],
        patches: [{ patch: '[{"op": "add", "path": "/stringData/password", "value": "hunter2"}]' }],
      },
      {},
    ],
    [
      'a targeted patch',
      {
        resources: ['a.yaml'],
        patches: [{ target: { kind: 'Secret' }, patch: '{"op": "add", "value": "hunter2"}' }],
      },
      {},
    ],
    [
      'a repeated key',
      { resources: ['s.yaml'] },
      {
        'app/s.yaml':
          'apiVersion: v1\nkind: Secret\nmetadata: { name: s }\nstringData: { a: hunter2, a: other, 1: x }',
      },
    ],
    [
      'an unknown alias',
      { resources: ['s.yaml'] },
      { 'app/s.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: { name: s }\nstringData:\n  a: *hunter2' },
    ],
  ])("quotes no Secret's value from %s", async (_, kustomization, more) => {
    const { message } = await build(kustomization, more).catch((error) => error);
    expect(message).toContain('Correct it in Git');
    expect(message).not.toMatch(/hunter2|104 117 110|kadastre-render/);
  });

  it('says so if its scratch folder cannot be made or filled', async () => {
    const long = `${'a'.repeat(300)}.yaml`;
    const failure = (code) => ({ code: 'unavailable', message: expect.stringContaining(code) });
    await expect(build({ resources: [long] }, { [`app/${long}`]: configMap('b') })).rejects.toMatchObject(
      failure('ENAMETOOLONG'),
    );
    vi.stubEnv('TMPDIR', file);
    await expect(build({ resources: ['a.yaml'] })).rejects.toMatchObject(failure('ENOTDIR'));
  });

  it('falls back to kubectl, and says what to install without either', async () => {
    vi.stubEnv('PATH', dirname(binary('kubectl')));
    expect(await build({ resources: ['a.yaml'] })).toHaveLength(1);
    vi.stubEnv('PATH', outside);
    await expect(build({ resources: ['a.yaml'] })).rejects.toThrow(
      /^Building app needs kustomize or kubectl on PATH/,
    );
  });
});

it.each([
  [
    'https://git.example/ops/fleet//apps/base?ref=v1&timeout=9',
    { url: 'https://git.example/ops/fleet', folder: 'apps/base', ref: 'v1' },
  ],
  [
    'https://user:token@git.example/a/b/fleet.git/base',
    { url: 'https://git.example/a/b/fleet.git', folder: 'base' },
  ],
  [
    'github.com/ops/fleet/base?version=v2',
    { url: 'https://github.com/ops/fleet', folder: 'base', ref: 'v2' },
  ],
  ['git@git.example:ops/fleet', { url: 'git@git.example:ops/fleet', folder: '' }],
  [
    'git::ssh://git@git.example/org/project/_git/fleet/base',
    { url: 'ssh://git@git.example/org/project/_git/fleet', folder: 'base' },
  ],
  ['../base', undefined],
])('reads the address of the base %s', (reference, expected) => {
  expect(parseRemoteBase(reference)).toEqual(expected);
});
