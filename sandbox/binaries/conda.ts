import { basename } from 'node:path';
import type { Workspace } from '../control-plane/workspace.ts';
import type { Log } from '../log.ts';

export const CONDA_PROGRAMS = ['micromamba', 'mamba', 'conda'];

const PROGRESS_INTERVAL_MS = 10_000;

export async function installFromConda(
  conda: string,
  packages: string[],
  prefix: string,
  workspace: Workspace,
  log: Log,
): Promise<void> {
  log(`Installing ${packages.join(', ')} from conda-forge with ${basename(conda)}. This happens once.`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge'];
  const started = Date.now();
  const progress = setInterval(
    () => log(`Still installing, ${Math.round((Date.now() - started) / 1000)} s so far`),
    PROGRESS_INTERVAL_MS,
  );
  try {
    await new Promise<void>((resolve, reject) => {
      workspace.run(conda, [...args, ...packages], (report, status) =>
        status === 0 ? resolve() : reject(new Error(report)),
      );
    });
  } finally {
    clearInterval(progress);
  }
}
