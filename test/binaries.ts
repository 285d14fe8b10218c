import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findBinaries } from '#sandbox/binaries/find.ts';
import { findOnPath } from '#sandbox/binaries/on-path.ts';
import { findProgram, type Program, PROGRAMS } from '#sandbox/binaries/programs.ts';

const folder = await findBinaries(console.error);

type Tool = 'kubectl' | Program;

/** `npm run test:oldest` asks for it. */
export const onHelm3 = Boolean(process.env.KADASTRE_HELM_3);

function locate(name: Tool) {
  const comesWithKubernetes = name === 'kubectl' || (name === 'helm' && !onHelm3);
  if (!comesWithKubernetes) return findProgram(name);
  return existsSync(join(folder, name)) ? join(folder, name) : findOnPath([name]);
}

/** Without conda-forge there is little more than an API server. Tests that need more skip on these, except in CI. */
export const hasProgram = (name: Tool) => locate(name) !== undefined;
export const hasHelm = hasProgram('helm');
export const hasControllers = existsSync(join(folder, 'kube-controller-manager'));

const ADVICE = 'Run `npm run test:binaries`, and see docs/sandbox.md.';

const missing = [
  ...PROGRAMS.filter((name) => !hasProgram(name)),
  ...(hasControllers ? [] : ['kube-controller-manager']),
];
if (process.env.CI && missing.length > 0) {
  throw new Error(`CI must run every test, but lacks ${missing.join(' and ')}. ${ADVICE}`);
}

export function binary(name: Tool): string {
  const path = locate(name);
  if (!path) throw new Error(`${name} is not installed. ${ADVICE}`);
  return path;
}
