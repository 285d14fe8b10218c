import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openClone } from '#server/git/clone.ts';
import { hasProgram } from '#test/binaries.ts';
import { scratchFolder } from '#test/git.ts';
import { programs } from '#test/source.ts';
import { findOnPath } from '../binaries/on-path.ts';
import { objectsOf } from '../writes.ts';
import { makeSampleRepository } from './git.ts';
import { BUILT_SHOP } from './shop.ts';

afterEach(() => void vi.unstubAllEnvs());

async function make() {
  const log = vi.fn();
  const made = await makeSampleRepository({ signal: new AbortController().signal, log }, scratchFolder());
  return { made, said: log.mock.calls.flat() };
}

test.skipIf(!hasProgram('kustomize'))('production builds to the shop that the ConfigMap holds', async () => {
  const { made, said } = await make();
  expect(said).toEqual([]);
  const repository = openClone(made.clone, made.url);
  const head = await repository.resolve(undefined);
  const files = repository.filesAt(head);
  expect(new Set(await programs.kustomize(files, 'apps/prod'))).toEqual(new Set(objectsOf(BUILT_SHOP)));
  expect(await programs.kustomize(files, 'apps/staging')).toHaveLength(objectsOf(BUILT_SHOP).length);

  const lines = await repository.blame(head, 'apps/prod/kustomization.yaml');
  expect(new Set(lines.map(({ author }) => author))).toEqual(new Set(['Kadastre sandbox']));
  expect(lines[8].subject).toBe('Release checkout 2.4.0');
  expect(String(execFileSync('git', ['-C', made.clone, 'rev-parse', '--is-bare-repository']))).toBe('true\n');
});

test.each([
  [[], 'git is not on PATH'],
  [['git'], 'kustomize or kubectl'],
])('with only %j there is no repository, and the reason is given', async (present, reason) => {
  const folder = scratchFolder();
  for (const name of present) symlinkSync(findOnPath([name]), join(folder, name));
  vi.stubEnv('PATH', folder);
  const { made, said } = await make();
  expect(made).toBeUndefined();
  expect(said).toEqual([expect.stringContaining(reason)]);
  expect(said[0]).toContain('stand-in-git');
});
