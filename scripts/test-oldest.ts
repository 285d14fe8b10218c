// Runs the tests that depend most on the API server's behaviour on the oldest Kubernetes that is supported.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findBinaries } from '#sandbox/binaries/find.ts';
import { messageOf } from '#sandbox/log.ts';

const OLDEST = '1.30.3';
const SCENARIOS = ['values', 'claims'];
const QUICK = [
  ...SCENARIOS.map((name) => `edit/scenarios/${name}`),
  'pause/pause',
  'lists/follow-list',
  'objects/follow-object',
].map((name) => `server/operations/${name}.cluster.test.ts`);

// Vitest takes these as filters, and would pass over a file that has moved.
const moved = QUICK.filter((file) => !existsSync(file));
if (moved.length > 0) throw new Error(`These tests do not exist: ${moved.join(', ')}.`);

const env = { ...process.env, KUBEBUILDER_ASSETS: '', KADASTRE_KUBERNETES_VERSION: OLDEST };
const binaries = await findBinaries(console.error, env).catch((error: unknown) => {
  const verdict = process.env.CI ? 'FAILED: CI must test' : 'NOT TESTED';
  console.error(`${messageOf(error)}\n\n${verdict} on Kubernetes ${OLDEST}, which needs conda-forge.`);
  if (process.env.CI) process.exitCode = 1;
});
if (binaries) {
  const named = process.argv.slice(2);
  const args = ['run', 'test:cluster', '--', ...(named.length > 0 ? named : QUICK)];
  process.exitCode = spawnSync('npm', args, { env, stdio: 'inherit' }).status ?? 1;
}
