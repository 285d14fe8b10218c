import { groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { applyObject } from '#server/cluster/resources/objects.ts';
import { installCrd } from '../crds.ts';
import { STAND_IN_LABEL } from '../gitops/names.ts';
import {
  brokenDefinition,
  configDefinition,
  coreDefinition,
  templateDefinition,
} from './cluster-api-definitions.ts';
import { CORE_VERSION, SAMPLE_CONFIG, type SampleMachine, stageMachine } from './cluster-api-machine.ts';

const NAMESPACE = 'fleet';
const CLUSTER = 'edge';
const MANAGER = 'sandbox';
const BROKEN_CONFIG = { apiVersion: 'nodes.example.com/v1', kind: 'LegacyConfig' };

const DEFINITIONS = [
  coreDefinition('Cluster'),
  coreDefinition('Machine'),
  configDefinition(groupOf(SAMPLE_CONFIG.apiVersion), SAMPLE_CONFIG.kind),
  templateDefinition(groupOf(SAMPLE_CONFIG.apiVersion), SAMPLE_CONFIG.kind),
  brokenDefinition(groupOf(BROKEN_CONFIG.apiVersion), BROKEN_CONFIG.kind),
];

const WAITING = {
  type: 'Ready',
  status: 'False',
  reason: 'NoJoinToken',
  message: 'Waiting for a join token',
};

const MACHINES: (Pick<SampleMachine, 'name' | 'upTo'> & Partial<SampleMachine>)[] = [
  { name: 'edge-control-0', upTo: 'update-machine' },
  { name: 'edge-worker-0', upTo: 'update-machine' },
  { name: 'edge-worker-1', upTo: 'create' },
  { name: 'edge-worker-2', upTo: 'own', status: { conditions: [WAITING] } },
  { name: 'edge-worker-3', upTo: 'update-machine', secretKey: 'userdata' },
  { name: 'edge-worker-4', upTo: 'report' },
  {
    name: 'edge-legacy-0',
    upTo: 'report',
    type: BROKEN_CONFIG,
    status: { dataSecretName: 'edge-legacy-0', ready: true },
  },
  { name: 'lab-worker-0', upTo: 'own', clusterName: 'lab' },
];

/** A Cluster whose Machines are done, or stuck at one step each. Nothing moves them on. */
export async function installClusterApiSamples(client: ClusterClient): Promise<void> {
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } };
  await Promise.all([
    applyObject(client, namespace, { manager: MANAGER }),
    ...DEFINITIONS.map((crd) => installCrd(client, crd, MANAGER)),
  ]);
  const metadata = { namespace: NAMESPACE, name: CLUSTER, labels: { [STAND_IN_LABEL]: 'true' } };
  const cluster = { apiVersion: CORE_VERSION, kind: 'Cluster', metadata, spec: { paused: false } };
  await Promise.all([
    applyObject(client, cluster, { manager: MANAGER }),
    ...MACHINES.map((each) => stageMachine(client, { namespace: NAMESPACE, clusterName: CLUSTER, ...each })),
  ]);
}
