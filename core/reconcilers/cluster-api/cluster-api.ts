import type { JsonObject } from '#core/json/value.ts';
import { groupKindOf, labelOf, refOf } from '#core/object/identity.ts';
import { hasWritten } from '#core/reconcilers/claims.ts';
import { judgeBySource, recreation, reverted } from '#core/reconcilers/forecaster.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import { annotation, type Confirmation } from '#core/reconcilers/switch.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';
import { MANAGER } from './names.ts';

const CLUSTER = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster' };
/** Where the cluster serves v1beta1, the condition is among those of the coming version. */
const PAUSED: Confirmation = { condition: 'Paused', alsoIn: 'v1beta2' };

/** The topology's label is handed down to Machines, which it never writes. Its field manager is the proof. */
function clusterOf(object: JsonObject): ParentRef | undefined {
  const name = labelOf(object, 'cluster.x-k8s.io/cluster-name');
  if (!name || !hasWritten(object, MANAGER) || groupKindOf(object) === groupKindOf(CLUSTER)) return undefined;
  return { ...CLUSTER, namespace: refOf(object).namespace, name };
}

/** What a Cluster generates from its ClusterClass. */
const topology: ReconcilerType = {
  role: 'controller',
  kinds: [],
  find: clusterOf,
  manager: MANAGER,
  sourceName: 'the topology',
  forecaster: {
    changes: (situation, source) =>
      judgeBySource(situation, source, () =>
        reverted(situation.parent, 'now', 'sets it from its topology again at once'),
      ),
    deletion: (situation) =>
      recreation(situation, reverted(situation.parent, 'now', 'creates a new one from its topology')),
  },
};

export const clusterApi: Tool = {
  reconcilers: [topology],
  switches: [
    {
      id: 'capi-cluster',
      kind: 'stop',
      kinds: { 'cluster.x-k8s.io': ['Cluster'] },
      field: '/spec/paused',
      value: true,
      confirmedBy: PAUSED,
      effect: 'Cluster API stops reconciling every object of this cluster.',
    },
    {
      id: 'capi-object',
      kind: 'stop',
      kinds: { 'cluster.x-k8s.io': ['*'], '*.cluster.x-k8s.io': ['*'] },
      field: annotation('cluster.x-k8s.io/paused'),
      value: 'true',
      counts: 'present',
      confirmedBy: PAUSED,
      effect: 'Cluster API stops reconciling it, but not the objects below it.',
    },
  ],
};
