import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { binary, hasProgram } from '#test/binaries.ts';
import { ROOT } from './install.js';

const FOLDER = join(ROOT, '.github', 'workflows');

test.skipIf(!hasProgram('actionlint')).each(readdirSync(FOLDER))('actionlint passes %s', (name) => {
  // It would also run these two wherever they happen to be on PATH.
  const args = ['-shellcheck=', '-pyflakes=', join(FOLDER, name)];
  const { status, stdout, stderr } = spawnSync(binary('actionlint'), args, { encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
});
