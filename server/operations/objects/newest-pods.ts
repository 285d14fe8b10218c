import { type JsonObject, objectAt, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, labelOf, refOf, uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import { labelSelectorText } from '#core/object/selectors.ts';
import { REVISION } from '#core/object/well-known.ts';
import { isStranded } from '#core/readiness/workloads.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';

const POD = { apiVersion: 'v1', kind: 'Pod' };
const REPLICA_SET = { apiVersion: 'apps/v1', kind: 'ReplicaSet' };

/** The Pods of an object's newest template. Those of an older one say nothing about an edit, unless they hold it up. */
export async function newestPods(client: ClusterClient, object: JsonObject): Promise<JsonObject[]> {
  switch (groupKindOf(object)) {
    case '/Pod':
      return [object];
    case 'apps/Deployment': {
      const sets = await listObjects(client, REPLICA_SET, { ...scopeOf(object), metadataOnly: true });
      const newest = sets.find(
        (set) => isOwnedBy(set, object) && annotationOf(set, REVISION) === annotationOf(object, REVISION),
      );
      return newest ? podsOf(client, object, newest) : [];
    }
    case 'apps/StatefulSet': {
      const revision = stringAt(object, 'status', 'updateRevision');
      return (await podsOf(client, object)).filter(
        (pod) => labelOf(pod, 'controller-revision-hash') === revision || isStranded(pod, object),
      );
    }
    case 'apps/DaemonSet': {
      const generation = annotationOf(object, 'deprecated.daemonset.template.generation');
      return (await podsOf(client, object)).filter(
        (pod) => labelOf(pod, 'pod-template-generation') === generation,
      );
    }
    case 'apps/ReplicaSet':
    case 'batch/Job':
      return podsOf(client, object);
    default:
      return [];
  }
}

async function podsOf(client: ClusterClient, workload: JsonObject, owner = workload): Promise<JsonObject[]> {
  return (await listObjects(client, POD, scopeOf(workload))).filter((pod) => isOwnedBy(pod, owner));
}

function scopeOf(workload: JsonObject): { namespace?: string; labelSelector: string } {
  return {
    namespace: refOf(workload).namespace,
    labelSelector: labelSelectorText(objectAt(workload, 'spec', 'selector')),
  };
}

const isOwnedBy = (object: JsonObject, owner: JsonObject): boolean =>
  ownerUids(object).includes(uidOf(owner));
