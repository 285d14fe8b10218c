import { join, resolve } from 'node:path';
import { Failure } from '#core/api/failure.ts';
import { type Log, messageOf } from '../log.ts';
import { cacheFolder } from '#server/folders.ts';
import { type Install, installWhole, isComplete, missingFrom } from './cache.ts';
import { CONDA_PROGRAMS, installFromConda } from './conda.ts';
import { type Archive, ENVTEST_VERSION, envtestArchive, installFromArchive } from './envtest.ts';
import { findOnPath } from './on-path.ts';

const DEFAULT_VERSION = '1.34.3';
const ESSENTIAL = ['etcd', 'kube-apiserver'];

interface Source {
  name: string;
  /** Its folder in the cache. */
  prefix: string;
  /** Absent where this machine cannot use the source. */
  install?: Install;
}

/** The folder of the control plane's programs, which are installed into the user's cache if need be. */
export async function findBinaries(log: Log, env = process.env, archive = envtestArchive()): Promise<string> {
  if (env.KUBEBUILDER_ASSETS) return givenFolder(resolve(env.KUBEBUILDER_ASSETS));

  const failures: string[] = [];
  for (const { name, prefix, install } of sourcesFor(env, archive, log)) {
    if (isComplete(prefix, ESSENTIAL)) return join(prefix, 'bin');
    if (!install) continue;
    try {
      await installWhole(prefix, ESSENTIAL, install);
      return join(prefix, 'bin');
    } catch (error) {
      failures.push(`${name}: ${messageOf(error).trim()}`);
      log(`Could not install from ${name}.`);
    }
  }
  const advice = `Install micromamba, or set KUBEBUILDER_ASSETS to a folder that has ${ESSENTIAL.join(' and ')}.`;
  throw new Failure('unavailable', ['The sandbox could not get Kubernetes.', ...failures, advice].join('\n'));
}

function givenFolder(folder: string): string {
  const missing = missingFrom(folder, ESSENTIAL);
  if (missing.length === 0) return folder;
  throw new Failure('invalid', `KUBEBUILDER_ASSETS names ${folder}, which lacks ${missing.join(' and ')}.`);
}

function sourcesFor(env: NodeJS.ProcessEnv, archive: Archive | undefined, log: Log): Source[] {
  const chosen = env.KADASTRE_KUBERNETES_VERSION?.replace(/^v/, '');
  if (chosen && !/^\d+\.\d+(\.\d+)?$/.test(chosen)) {
    throw new Failure(
      'invalid',
      `KADASTRE_KUBERNETES_VERSION is "${chosen}", not a version like ${DEFAULT_VERSION}.`,
    );
  }
  const version = chosen || DEFAULT_VERSION;
  const cache = cacheFolder(env);
  const packages = [
    `kubernetes-server=${version}`,
    `kubernetes-client=${version}`,
    'etcd',
    'kubernetes-helm',
  ];
  const conda = findOnPath(CONDA_PROGRAMS, env);
  const condaForge: Source = {
    name: 'conda-forge',
    prefix: join(cache, `kubernetes-${version}`),
    install: conda
      ? (prefix, workspace) => installFromConda(conda, packages, prefix, workspace, log)
      : undefined,
  };
  const envtest: Source = {
    name: 'the envtest archive',
    prefix: join(cache, `envtest-${ENVTEST_VERSION}`),
    install: archive && ((prefix) => installFromArchive(archive, prefix, log)),
  };
  // Whoever asks for a version must not silently get another.
  const envtestFits = !chosen || `${ENVTEST_VERSION}.`.startsWith(`${chosen}.`);
  return envtestFits ? [condaForge, envtest] : [condaForge];
}
