import { pointerWithin } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupOf, labelOf, nameOf, refOf } from '#core/object/identity.ts';
import { ownerReferencesOf } from '#core/object/owner-references.ts';
import { hasWritten } from '#core/reconcilers/claims.ts';
import {
  atNextRun,
  type Judge,
  judgeBySource,
  recreation,
  type Situation,
  type Source,
  unknown,
  wholeObject,
} from '#core/reconcilers/forecaster.ts';
import type { ParentRef } from '#core/reconcilers/parent.ts';
import { annotation } from '#core/reconcilers/switch.ts';
import type { ReconcilerType, Tool } from '#core/reconcilers/tool.ts';
import { APPLIER, MANAGER } from './names.ts';

const GROUP = 'kafka.strimzi.io';
const CLUSTERS = ['Kafka', 'KafkaBridge', 'KafkaConnect', 'KafkaMirrorMaker2'];
/** Strimzi takes what these hold as given: certificates, passwords and volumes. */
const KEPT_KINDS = ['Secret', 'PersistentVolumeClaim'];

/** Strimzi does not mark its owners as controllers. A node pool has no switch: its Kafka reconciles it. */
function clusterOf(object: JsonObject): ParentRef | undefined {
  const owner = ownerReferencesOf(object).find(({ apiVersion }) => groupOf(apiVersion) === GROUP);
  if (!owner) return undefined;
  const { apiVersion, kind, namespace, name, uid } = owner;
  if (CLUSTERS.includes(kind)) return { apiVersion, kind, namespace, name, uid };
  const kafka = kind === 'KafkaNodePool' && labelOf(object, 'strimzi.io/cluster');
  return kafka ? { apiVersion, kind: 'Kafka', namespace, name: kafka } : undefined;
}

function changes(situation: Situation, source: Source): Judge {
  const { live, parent } = situation;
  const by = nameOf(parent.ref);
  return judgeBySource(
    situation,
    hasWritten(live, APPLIER, 'Apply') ? source : wholeObject(source),
    ({ pointer }) =>
      KEPT_KINDS.includes(refOf(live).kind) || pointerWithin(pointer, '/metadata/annotations')
        ? unknown(`${by} writes this object, and keeps only some of what others change here.`, by)
        : atNextRun(parent, 'undoes this change'),
  );
}

const cluster: ReconcilerType = {
  role: 'controller',
  kinds: CLUSTERS.map((kind) => ({ apiVersion: `${GROUP}/v1`, kind })),
  find: clusterOf,
  manager: MANAGER,
  // Older versions write under the name of their client library.
  writesAs: ({ manager }) => [MANAGER, APPLIER, 'fabric8-kubernetes-client'].includes(manager),
  forecaster: {
    changes,
    deletion: (situation) => recreation(situation, atNextRun(situation.parent, 'creates a new one')),
  },
};

export const strimzi: Tool = {
  reconcilers: [cluster],
  switches: [
    {
      id: 'strimzi',
      kind: 'stop',
      kinds: {
        'kafka.strimzi.io': [
          'Kafka',
          'KafkaBridge',
          'KafkaConnect',
          'KafkaConnector',
          'KafkaMirrorMaker2',
          'KafkaRebalance',
          'KafkaTopic',
          'KafkaUser',
        ],
      },
      field: annotation('strimzi.io/pause-reconciliation'),
      value: 'true',
      counts: 'any-case',
      confirmedBy: { condition: 'ReconciliationPaused' },
      effect: 'Strimzi stops reconciling it.',
    },
  ],
};
