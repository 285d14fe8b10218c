import { join } from 'node:path';
import type { Log } from '../log.ts';
import { cacheFolder } from '#server/folders.ts';
import { installWhole, isComplete } from './cache.ts';
import { CONDA_PROGRAMS, installFromConda } from './conda.ts';
import { findOnPath } from './on-path.ts';

/** The real programs that tests run beside Kubernetes. */
const VERSIONS = {
  actionlint: '1.7.12',
  flux: '2.8.8',
  gitea: '1.25.5',
  // Helm 4 is installed with Kubernetes.
  helm: '3.19.0',
  kustomize: '5.8.1',
  'oauth2-proxy': '7.15.1',
};

export type Program = keyof typeof VERSIONS;

const condaPackageOf = (name: Program): string =>
  `${name === 'helm' ? 'kubernetes-helm' : name}=${VERSIONS[name]}`;

export const PROGRAMS = Object.keys(VERSIONS) as Program[];

/** A prefix for each program and version, so that a filled cache gains whatever is added above. */
const prefixOf = (name: Program, env: NodeJS.ProcessEnv): string =>
  join(cacheFolder(env), `${name}-${VERSIONS[name]}`);

const pathOf = (name: Program, env: NodeJS.ProcessEnv): string => join(prefixOf(name, env), 'bin', name);

/** Never one from PATH, whose version could be any. */
export function findProgram(name: Program, env = process.env): string | undefined {
  return isComplete(prefixOf(name, env), [name]) ? pathOf(name, env) : undefined;
}

/** Gives its path. */
export async function installProgram(name: Program, log: Log, env = process.env): Promise<string> {
  const path = pathOf(name, env);
  if (findProgram(name, env)) return path;
  const conda = findOnPath(CONDA_PROGRAMS, env);
  if (!conda) throw new Error('it comes from conda-forge, so install micromamba');
  await installWhole(prefixOf(name, env), [name], (prefix, workspace) =>
    installFromConda(conda, [condaPackageOf(name)], prefix, workspace, log),
  );
  return path;
}
