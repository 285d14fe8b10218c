import { type ControlPlane, startControlPlane } from './control-plane/control-plane.ts';
import { SANDBOX_CONTEXT } from './control-plane/kubeconfig.ts';
import type { Log } from './log.ts';

export interface SandboxOptions {
  /** Whether to install the sample application. */
  samples?: boolean;
  log?: Log;
}

export interface Sandbox extends ControlPlane {
  context: string;
}

export async function startSandbox({ log = () => {} }: SandboxOptions = {}): Promise<Sandbox> {
  return { ...(await startControlPlane(log)), context: SANDBOX_CONTEXT };
}
