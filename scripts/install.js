// Plain JavaScript with no imports but Node's own: this runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Installs the locked packages, unless each is already there at its version. */
export function installIfNeeded() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const missing = Object.entries(packagesIn('package-lock.json')).some(
    ([path, { version, optional }]) => path !== '' && !optional && installed[path]?.version !== version,
  );
  if (!missing) return;
  console.error('Installing packages…');
  const flags = ['--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  runOrExit('npm', ['install', ...flags], { shell: process.platform === 'win32' });
}

/**
 * Runs a step with its output on stderr, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 */
export function runOrExit(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: ['inherit', 2, 2], ...options });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string} lockfile */
function packagesIn(lockfile) {
  const path = join(ROOT, lockfile);
  /** @type {unknown} */
  const content = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : { packages: {} };
  return /** @type {{ packages: Record<string, { version: string, optional?: boolean }> }} */ (content)
    .packages;
}
