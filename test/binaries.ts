import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findBinaries } from '#sandbox/binaries/find.ts';
import { findOnPath } from '#sandbox/binaries/on-path.ts';

const folder = await findBinaries(console.error);

type Tool = 'kubectl' | 'helm';

function locate(name: Tool) {
  return existsSync(join(folder, name)) ? join(folder, name) : findOnPath([name]);
}

/** The envtest archive has no Helm and no controllers: tests that need them skip on these, except in CI. */
export const hasHelm = locate('helm') !== undefined;
export const hasControllers = existsSync(join(folder, 'kube-controller-manager'));

if (process.env.CI && !(hasHelm && hasControllers)) {
  const missing = hasHelm ? 'kube-controller-manager' : 'helm';
  throw new Error(`CI must run every test, but ${missing} is not in ${folder}. See docs/sandbox.md.`);
}

export function binary(name: Tool): string {
  const path = locate(name);
  if (!path) throw new Error(`${name} is neither in ${folder} nor on PATH.`);
  return path;
}
