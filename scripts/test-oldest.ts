// Runs the tests that depend most on the API server's behaviour on the oldest Kubernetes that is supported.
import { spawnSync } from 'node:child_process';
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

const env = { ...process.env, KUBEBUILDER_ASSETS: '', KADASTRE_KUBERNETES_VERSION: OLDEST };
const binaries = await findBinaries(console.error, env).catch((error: unknown) => {
  console.error(`${messageOf(error)}\n\nNOT TESTED on Kubernetes ${OLDEST}, which needs conda-forge.`);
});
if (binaries) {
  const named = process.argv.slice(2);
  const args = ['run', 'test:cluster', '--', ...(named.length > 0 ? named : QUICK)];
  process.exitCode = spawnSync('npm', args, { env, stdio: 'inherit' }).status ?? 1;
}
