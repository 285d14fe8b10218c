import { dirname } from 'node:path';
import { type ControlPlane, startControlPlane } from './control-plane/control-plane.ts';
import { SANDBOX_CONTEXT, writeKubeconfig } from './control-plane/kubeconfig.ts';
import { runGitOpsStandIn } from './gitops/stand-in.ts';
import type { Log } from './log.ts';
import { simulateNodes } from './nodes/kubelet.ts';
import { installClusterApiSamples } from './samples/cluster-api.ts';
import { installSamples } from './samples/samples.ts';

export interface SandboxOptions {
  /** Whether to install the sample application. */
  samples?: boolean;
  log?: Log;
}

export interface Sandbox extends ControlPlane {
  context: string;
}

/** A real control plane, with simulated Nodes and a stand-in for Flux. */
export async function startSandbox({
  samples = false,
  log = () => {},
}: SandboxOptions = {}): Promise<Sandbox> {
  const controlPlane = await startControlPlane(log);
  const stopping = new AbortController();
  const runtime = { client: controlPlane.client, signal: stopping.signal, log };

  async function stop(): Promise<void> {
    stopping.abort();
    await controlPlane.stop();
  }

  try {
    log('Adding simulated Nodes and a GitOps stand-in for Flux');
    await Promise.all([simulateNodes(runtime, dirname(controlPlane.kubeconfig)), runGitOpsStandIn(runtime)]);
    if (samples) {
      log('Installing the sample application in the namespace shop');
      await Promise.all([installSamples(controlPlane.client), installClusterApiSamples(controlPlane.client)]);
      await writeKubeconfig(controlPlane.kubeconfig, { ...controlPlane.access, namespace: 'shop' });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { ...controlPlane, context: SANDBOX_CONTEXT, stop };
}
