import { historyKindOf } from '#core/actions/kinds.ts';
import { rolloutObstacle } from '#core/actions/restart.ts';
import { revisionsOf } from '#core/actions/revisions.ts';
import type { Revisions } from '#core/api/actions.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { labelSelectorText } from '#core/object/selectors.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';

/** The ReplicaSets or ControllerRevisions that a workload controls. Any other kind has none. */
export async function readRevisionRecords(
  client: ClusterClient,
  workload: JsonObject,
): Promise<JsonObject[]> {
  const ref = refOf(workload);
  const kind = historyKindOf(ref);
  if (!kind) return [];
  const selected = await listObjects(client, kind, {
    namespace: ref.namespace,
    labelSelector: labelSelectorText(objectAt(workload, 'spec', 'selector')),
  });
  return selected.filter((record) => controllerOf(record)?.uid === uidOf(workload));
}

/** The templates that the cluster still keeps of a workload. */
export async function readRevisions(client: ClusterClient, ref: ObjectRef): Promise<Revisions> {
  const workload = await getObject(client, ref);
  const obstacle = rolloutObstacle(workload, 'rolled back');
  if (!historyKindOf(ref)) return { revisions: [], obstacle };
  const records = await readRevisionRecords(client, workload);
  return { revisions: revisionsOf(workload, records, await shapeOf(client, workload)), obstacle };
}
