import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { openWorkspace, type Workspace } from '../control-plane/workspace.ts';

// The user's cache has one prefix for each installed thing, with its programs in `bin`.

export type Install = (prefix: string, workspace: Workspace) => Promise<void>;

export function missingFrom(folder: string, programs: readonly string[]): string[] {
  return programs.filter((program) => !existsSync(join(folder, program)));
}

export function isComplete(prefix: string, programs: readonly string[]): boolean {
  return missingFrom(join(prefix, 'bin'), programs).length === 0;
}

/** Installs aside and then renames, so that an interrupted or concurrent run never sees half a cache. */
export async function installWhole(
  prefix: string,
  programs: readonly string[],
  install: Install,
): Promise<void> {
  await mkdir(dirname(prefix), { recursive: true });
  const workspace = openWorkspace(dirname(prefix));
  try {
    const staged = join(workspace.folder, 'prefix');
    await install(staged, workspace);
    if (!isComplete(staged, programs)) throw new Error(`it did not provide ${programs.join(' and ')}`);
    if (isComplete(prefix, programs)) return;
    await rm(prefix, { recursive: true, force: true });
    await rename(staged, prefix);
  } finally {
    await workspace.close();
  }
}
