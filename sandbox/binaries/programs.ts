import { join } from 'node:path';
import type { Log } from '../log.ts';
import { cacheFolder } from '#server/folders.ts';
import { installWhole, isComplete } from './cache.ts';
import { CONDA_PROGRAMS, installFromConda } from './conda.ts';
import { findOnPath } from './on-path.ts';

/** The real programs that tests run beside Kubernetes. Each is the conda-forge package of the same name. */
const VERSIONS = {
  flux: '2.8.8',
  gitea: '1.25.5',
  kustomize: '5.8.1',
};

export type Program = keyof typeof VERSIONS;

export const PROGRAMS = Object.keys(VERSIONS) as Program[];

/** A prefix for each program and version, so that a filled cache gains whatever is added above. */
const prefixOf = (name: Program, env: NodeJS.ProcessEnv): string =>
  join(cacheFolder(env), `${name}-${VERSIONS[name]}`);

/** Never one from PATH, whose version could be any. */
export function findProgram(name: Program, env = process.env): string | undefined {
  const prefix = prefixOf(name, env);
  return isComplete(prefix, [name]) ? join(prefix, 'bin', name) : undefined;
}

export async function installProgram(name: Program, log: Log, env = process.env): Promise<void> {
  if (findProgram(name, env)) return;
  const conda = findOnPath(CONDA_PROGRAMS, env);
  if (!conda) throw new Error('it comes from conda-forge, so install micromamba');
  await installWhole(prefixOf(name, env), [name], (prefix, workspace) =>
    installFromConda(conda, [`${name}=${VERSIONS[name]}`], prefix, workspace, log),
  );
}
