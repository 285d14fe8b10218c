import { type JsonObject, stringAt } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { LOOPBACK } from '../control-plane/ports.ts';
import { create, mergePatch, timestamp } from '../writes.ts';

export interface SimulatedNode {
  name: string;
  pool: string;
  zone: string;
  taints: JsonObject[];
}

export const NODES: SimulatedNode[] = [
  { name: 'simulated-general-1', pool: 'general', zone: 'eu-west-a', taints: [] },
  { name: 'simulated-general-2', pool: 'general', zone: 'eu-west-b', taints: [] },
  {
    name: 'simulated-payments-1',
    pool: 'payments',
    zone: 'eu-west-a',
    taints: [{ key: 'pool', value: 'payments', effect: 'NoSchedule' }],
  },
];

const CAPACITY = { cpu: '32', memory: '128Gi', 'ephemeral-storage': '500Gi', pods: '500' };

export async function registerNodes(client: ClusterClient, logPort: number): Promise<void> {
  const version = stringAt((await client.request({ path: ['version'] })).body, 'gitVersion') ?? '';
  for (const node of NODES) {
    const object = nodeObject(node, version, logPort);
    await create(client, object, 'kubelet');
    // Admission taints each new Node as not ready, and the controller that would lift that does not run here.
    await mergePatch(client, object, { spec: { taints: node.taints } }, { manager: 'kubelet' });
  }
}

function nodeObject(
  { name, pool, zone }: SimulatedNode,
  kubeletVersion: string,
  logPort: number,
): JsonObject {
  const now = timestamp();
  const labels = {
    pool,
    'kadastre/simulated': 'true',
    'kubernetes.io/hostname': name,
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': 'amd64',
    'topology.kubernetes.io/zone': zone,
  };
  const ready = {
    type: 'Ready',
    status: 'True',
    reason: 'KubeletReady',
    message: 'This Node is simulated: it reports its Pods as running, but starts no container.',
    lastHeartbeatTime: now,
    lastTransitionTime: now,
  };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels },
    status: {
      capacity: CAPACITY,
      allocatable: CAPACITY,
      conditions: [ready],
      addresses: [{ type: 'InternalIP', address: LOOPBACK }],
      daemonEndpoints: { kubeletEndpoint: { Port: logPort } },
      nodeInfo: { kubeletVersion, operatingSystem: 'linux', architecture: 'amd64', osImage: 'Simulated' },
    },
  };
}
