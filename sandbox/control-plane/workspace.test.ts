import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startControlPlane } from './control-plane.ts';

const PATIENT = { timeout: 20_000 };

/** Runs one endless program in a workspace, and ends as its input says. */
const OWNER = `
  import { openWorkspace } from '#sandbox/control-plane/workspace.ts';
  const workspace = openWorkspace();
  workspace.run(process.execPath, ['-e', 'setInterval(() => {}, 1000)', workspace.folder], () => {});
  process.stdin.once('data', (how) => {
    if (String(how) === 'crash') throw new Error('crash');
    workspace.close().then(() => process.stdin.destroy());
  });
  console.log('ready');
`;

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'kadastre-test-'));
  vi.stubEnv('TMPDIR', home);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

function leftovers() {
  const commands = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return {
    processes: commands.filter((command) => command.includes(home)).length,
    folders: readdirSync(home).filter((name) => name.startsWith('kadastre-sandbox-')).length,
  };
}

test.each(['close', 'crash', 'SIGINT', 'SIGTERM', 'SIGKILL'])('nothing is left after %s', async (ending) => {
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', OWNER], {
    detached: true,
  });
  await once(owner.stdout, 'data');
  expect(leftovers()).toEqual({ processes: 2, folders: 1 });

  // To the whole group, as a terminal sends it.
  if (ending.startsWith('SIG')) process.kill(-Number(owner.pid), ending);
  else owner.stdin.write(ending);
  await once(owner, 'exit');
  await expect.poll(leftovers, PATIENT).toEqual({ processes: 0, folders: 0 });
});

test('a failed start names the cause and leaves nothing', async () => {
  const standIn = (name, script) =>
    writeFileSync(join(home, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  standIn('etcd', `exec "${process.execPath}" -e 'setInterval(() => {}, 1000)' "$0"`);
  standIn('kube-apiserver', 'echo "unknown flag" >&2; exit 3');
  vi.stubEnv('KUBEBUILDER_ASSETS', home);

  await expect(startControlPlane(() => {})).rejects.toThrow(
    'kube-apiserver stopped (status 3):\nunknown flag',
  );
  expect(leftovers()).toEqual({ processes: 0, folders: 0 });
});
