import { setMaxListeners } from 'node:events';
import { dirname } from 'node:path';
import { appendToPath } from './binaries/on-path.ts';
import { type ControlPlane, startControlPlane } from './control-plane/control-plane.ts';
import { SANDBOX_CONTEXT, writeKubeconfig } from './control-plane/kubeconfig.ts';
import type { LocalRepository } from './gitops/git-source.ts';
import { runGitOpsStandIn } from './gitops/stand-in.ts';
import type { Log } from './log.ts';
import { simulateNodes } from './nodes/kubelet.ts';
import { installClusterApiSamples } from './samples/cluster-api.ts';
import { makeSampleRepository } from './samples/git.ts';
import { installSamples } from './samples/samples.ts';

export interface SandboxOptions {
  /** Whether to install the sample application. */
  samples?: boolean;
  log?: Log;
}

export interface Sandbox extends ControlPlane {
  context: string;
  /** What the samples are deployed from. Absent without samples, git or Kustomize. */
  repository?: LocalRepository;
}

/** A real control plane, with simulated Nodes and a stand-in for Flux. Its kubectl and Helm join this process's PATH. */
export async function startSandbox({
  samples = false,
  log = () => {},
}: SandboxOptions = {}): Promise<Sandbox> {
  const controlPlane = await startControlPlane(log);
  const folder = dirname(controlPlane.kubeconfig);
  appendToPath(controlPlane.binaries);
  const stopping = new AbortController();
  // Every simulated controller listens to it.
  setMaxListeners(0, stopping.signal);
  const runtime = { client: controlPlane.client, signal: stopping.signal, log };

  async function stop(): Promise<void> {
    stopping.abort();
    await controlPlane.stop();
  }

  try {
    log('Adding simulated Nodes and a GitOps stand-in for Flux');
    const [repository] = await Promise.all([
      samples ? makeSampleRepository(runtime, folder) : undefined,
      simulateNodes(runtime, folder),
      runGitOpsStandIn(runtime),
    ]);
    if (samples) {
      log('Installing the sample application in the namespace shop');
      await Promise.all([
        installSamples(runtime, controlPlane, repository),
        installClusterApiSamples(controlPlane.client),
      ]);
      await writeKubeconfig(controlPlane.kubeconfig, { ...controlPlane.access, namespace: 'shop' });
    }
    return { ...controlPlane, context: SANDBOX_CONTEXT, repository, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
