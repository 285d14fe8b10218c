import { createHash } from 'node:crypto';
import pMap from 'p-map';
import type { JsonObject } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

export const NODES_PATH = ['api', 'v1', 'nodes'];
const POOLS = 20;

/** A kubelet reports its 50 largest images. One digest starts with 16 decimal digits, as one in 2,000 does. */
const images = Array.from({ length: 50 }, (_, index) => {
  const hash = createHash('sha256').update(String(index)).digest('hex');
  const digest = index === 0 ? hash.replace(/^.{16}/, '1'.repeat(16)) : hash;
  return {
    names: [`shop/image-${index}@sha256:${digest}`, `shop/image-${index}:1.0`],
    sizeBytes: 250_000_000,
  };
});

function taintsOf(index: number): JsonObject[] {
  const pool = { key: 'pool', value: `pool-${index % POOLS}`, effect: 'NoSchedule' };
  // The cluster autoscaler's value is the time, so hardly two Nodes share this taint.
  const unneeded = {
    key: 'DeletionCandidateOfClusterAutoscaler',
    value: String(1_790_000_000 + index),
    effect: 'PreferNoSchedule',
  };
  return [...(index % POOLS < 5 ? [] : [pool]), ...(index % 11 === 0 ? [unneeded] : [])];
}

/** About 10 kB, most of it the list of images, as on a real Node. */
function nodeNumber(index: number): JsonObject {
  const name = `node-${String(index).padStart(4, '0')}`;
  const features = Array.from({ length: 15 }, (_, feature) => [
    `feature.node.kubernetes.io/f${feature}`,
    'true',
  ]);
  const labels = {
    ...Object.fromEntries(features),
    'kubernetes.io/hostname': name,
    'topology.kubernetes.io/zone': `zone-${index % 3}`,
  };
  return {
    metadata: { name, labels },
    spec: { taints: taintsOf(index), unschedulable: index % 97 === 0 },
    status: { images },
  };
}

export async function fillNodes(client: ClusterClient, count: number): Promise<void> {
  const create = async (index: number): Promise<void> => {
    await client.request({ method: 'POST', path: NODES_PATH, body: nodeNumber(index) });
  };
  await pMap(Array(count).keys(), create, { concurrency: 32 });
}
