import type { TestProject } from 'vitest/node';
import { startSandbox } from '#sandbox/sandbox.ts';

/** One sandbox for all the cluster tests of a run. */
export default async function setup(project: TestProject) {
  const sandbox = await startSandbox({ samples: false, log: console.error });
  const { kubeconfig, access, binaries } = sandbox;
  project.provide('sandbox', { kubeconfig, access, binaries });
  return () => sandbox.stop();
}
