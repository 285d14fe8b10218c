import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { hasHelm } from '#test/binaries.ts';
import { serveCharts } from '#test/chart-repository.ts';
import { scratchFolder } from '#test/git.ts';
import { filesIn } from '#test/source.ts';
import { openRepositories } from './repositories.ts';

describe.skipIf(!hasHelm)('a Helm repository', { timeout: 60_000 }, () => {
  let served;
  beforeAll(async () => {
    served = await serveCharts();
    for (const [name, value] of Object.entries(served.env)) vi.stubEnv(name, value);
  }, 60_000);
  afterAll(() => {
    served.close();
    vi.unstubAllEnvs();
  });

  function setUp(configured = []) {
    const cache = scratchFolder();
    served.requests.length = 0;
    const env = { XDG_STATE_HOME: scratchFolder(), KADASTRE_MIRRORS: cache };
    return { cache, url: served.url, repositories: openRepositories(configured, env) };
  }

  test('is read only between connecting and removing it, and each version is fetched once', async () => {
    const { cache, url, repositories } = setUp();
    expect(await repositories.findChart(url, 'shop')).toBeUndefined();
    await expect(repositories.connect({ url: `${url}-absent`, charts: true })).rejects.toThrow(/404/);
    await repositories.connect({ url: url.replace('//', '//me:hunter2@'), charts: true });
    expect(await repositories.list()).toEqual([{ url, charts: true, configured: false }]);
    expect(await repositories.find(url)).toBeUndefined();

    const chart = await repositories.findChart(url, 'shop');
    await Promise.all([chart.resolve('1.0.0'), chart.resolve('1.0.0')]);
    const files = chart.filesAt('1.0.0');
    expect(await files.list('shop/templates')).toEqual(['shop/templates/settings.yaml']);
    expect(String(await files.read('shop/Chart.yaml'))).toContain('version: 1.0.0');
    expect(await files.read('shop/templates')).toBeUndefined();
    await expect(files.read('../other')).rejects.toThrow('leads outside');
    expect(served.requests.filter((path) => path.endsWith('.tgz'))).toEqual(['/charts/shop-1.0.0.tgz']);
    await expect(chart.resolve('9.0.0')).rejects.toThrow(/could not be fetched.*9\.0\.0/);
    await expect(chart.outlet()).rejects.toThrow('takes no commit');

    await repositories.remove(url);
    expect(await repositories.findChart(url, 'shop')).toBeUndefined();
    expect(readdirSync(cache)).toEqual([]);
  });

  test.each([
    ['--help', '1.0.0', 'not the name of a chart'],
    ['../shop', '1.0.0', 'not the name of a chart'],
    ['shop', '--devel', 'not one version'],
    ['shop', '1.x', 'not one version'],
  ])('is not asked for %s at %s', async (name, version, why) => {
    const { url, repositories } = setUp([{ url: served.url }]);
    await expect((await repositories.findChart(url, name)).resolve(version)).rejects.toThrow(why);
    expect(served.requests).toEqual([]);
  });

  test.each(['--help', 'file:///charts'])('is not connected at %s', (url) =>
    expect(setUp().repositories.connect({ url, charts: true })).rejects.toThrow('not the https or http URL'),
  );

  test.each([
    ['a path that leads out of it', 1, 0, 'shop/../../../escaped', /could not be fetched.*parent directory/],
    ['too many bytes', 17, 4 * 2 ** 20, 'shop/large', /more than 64 MiB/],
  ])('leaves nothing of a chart with %s', async (_, count, size, name, why) => {
    const { cache, url, repositories } = setUp([{ url: served.url }]);
    const folder = scratchFolder();
    writeFileSync(join(folder, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.1.0\n');
    for (let index = 0; index < count; index++)
      writeFileSync(join(folder, `file${index}`), Buffer.alloc(size));
    const renames = ['--transform=s,^Chart,shop/Chart,', `--transform=s,^file,${name},`];
    const archive = join(served.folder, 'shop-1.1.0.tgz');
    execFileSync('tar', ['-czPf', archive, ...renames, ...readdirSync(folder)], { cwd: folder });
    await expect((await repositories.findChart(url, 'shop')).resolve('1.1.0')).rejects.toThrow(why);
    expect(await filesIn(cache).list('')).toEqual([]);
  });
});
