import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { bundleServer } from '../scripts/bundle-server.ts';
import { keepRunIn } from './own-folders.ts';

/** The command starts several times faster as a bundle than from its source. */
export default async function setup(project: TestProject) {
  const folder = await mkdtemp(join(tmpdir(), 'kadastre-program-'));
  keepRunIn(folder);
  await bundleServer(folder);
  project.provide('program', join(folder, 'kadastre.js'));
  return () => rm(folder, { recursive: true });
}
