import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Failure } from '#core/api/failure.ts';
import { openWorkspace, type Workspace } from '../control-plane/workspace.ts';
import { type Log, messageOf } from '../log.ts';
import { CONDA_PROGRAMS, installFromConda } from './conda.ts';
import { type Archive, ENVTEST_VERSION, envtestArchive, installFromArchive } from './envtest.ts';
import { findOnPath } from './on-path.ts';

const DEFAULT_VERSION = '1.34.3';
const ESSENTIAL = ['etcd', 'kube-apiserver'];

type Install = (prefix: string, workspace: Workspace) => Promise<void>;

interface Source {
  name: string;
  /** Its folder in the cache. */
  prefix: string;
  /** Absent where this machine cannot use the source. */
  install?: Install;
}

export function missingFrom(folder: string, programs: readonly string[]): string[] {
  return programs.filter((program) => !existsSync(join(folder, program)));
}

/** The folder of the control plane's programs, which are installed into the user's cache if need be. */
export async function findBinaries(log: Log, env = process.env, archive = envtestArchive()): Promise<string> {
  if (env.KUBEBUILDER_ASSETS) return givenFolder(resolve(env.KUBEBUILDER_ASSETS));

  const sources = sourcesFor(env, archive, log);
  const cached = sources.find(({ prefix }) => isComplete(prefix));
  if (cached) return join(cached.prefix, 'bin');

  const failures: string[] = [];
  for (const { name, prefix, install } of sources) {
    if (!install) continue;
    try {
      await installWhole(prefix, install);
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
  const cache = join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kadastre');
  const conda = findOnPath(CONDA_PROGRAMS, env);
  const condaForge: Source = {
    name: 'conda-forge',
    prefix: join(cache, `kubernetes-${version}`),
    install: conda
      ? (prefix, workspace) => installFromConda(conda, version, prefix, workspace, log)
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

function isComplete(prefix: string): boolean {
  return missingFrom(join(prefix, 'bin'), ESSENTIAL).length === 0;
}

/** Installs aside and then renames, so that an interrupted or concurrent run never sees half a cache. */
async function installWhole(prefix: string, install: Install): Promise<void> {
  await mkdir(dirname(prefix), { recursive: true });
  const workspace = openWorkspace(dirname(prefix));
  try {
    const staged = join(workspace.folder, 'prefix');
    await install(staged, workspace);
    if (!isComplete(staged)) throw new Error(`it did not provide ${ESSENTIAL.join(' and ')}`);
    if (isComplete(prefix)) return;
    await rm(prefix, { recursive: true, force: true });
    await rename(staged, prefix);
  } finally {
    await workspace.close();
  }
}
