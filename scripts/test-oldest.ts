// Runs the tests that depend most on the API server or on Helm again, on the oldest Kubernetes that is supported, with Helm 3.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { findBinaries } from '#sandbox/binaries/find.ts';
import { installProgram } from '#sandbox/binaries/programs.ts';
import { messageOf } from '#sandbox/log.ts';

const OLDEST = '1.30.3';
const WHOLE = [
  'server/operations/edit/scenarios/values.cluster.test.ts',
  'server/operations/edit/scenarios/claims.cluster.test.ts',
  'server/operations/pause/pause.cluster.test.ts',
  'server/operations/lists/follow-list.cluster.test.ts',
  'server/operations/objects/follow-object.cluster.test.ts',
  'server/team/chart.cluster.test.ts',
  'server/git/charts.test.ts',
  'core/reconcilers/argocd/helm-source.test.ts',
];

// Vitest takes these as filters, and would pass over a file that has moved.
const moved = WHOLE.filter((file) => !existsSync(file));
if (moved.length > 0) throw new Error(`These tests do not exist: ${moved.join(', ')}.`);

/** Of each file that installs a release, the tests that say so. A control plane of a file's own would take too long. */
const WITH_RELEASES = [
  '--testNamePattern=[Hh]elm|release',
  ...readdirSync('server/operations', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.cluster.test.ts'))
    .map((file) => join('server/operations', file))
    .filter((file) => {
      const text = readFileSync(file, 'utf8');
      return text.includes('#test/helm.ts') && !text.includes('startControlPlane');
    }),
];

/** Installs what is missing. */
async function oldestEnvironment(): Promise<NodeJS.ProcessEnv> {
  const env = { ...process.env, KUBEBUILDER_ASSETS: '', KADASTRE_KUBERNETES_VERSION: OLDEST };
  await findBinaries(console.error, env);
  const helm = await installProgram('helm', console.error);
  return { ...env, KADASTRE_HELM_3: 'true', PATH: [dirname(helm), process.env.PATH].join(delimiter) };
}

const env = await oldestEnvironment().catch((error: unknown) => {
  const verdict = process.env.CI ? 'FAILED: CI must test' : 'NOT TESTED';
  console.error(
    `${messageOf(error)}\n\n${verdict} on Kubernetes ${OLDEST} and Helm 3, which need conda-forge.`,
  );
  if (process.env.CI) process.exitCode = 1;
});
if (env) {
  const named = process.argv.slice(2);
  for (const filters of named.length > 0 ? [named] : [WHOLE, WITH_RELEASES]) {
    const { status } = spawnSync('npx', ['vitest', 'run', ...filters], { env, stdio: 'inherit' });
    if (status !== 0) process.exitCode = 1;
  }
}
