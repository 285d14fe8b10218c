import { historyKindOf } from '#core/actions/kinds.ts';
import { rolloutObstacle } from '#core/actions/restart.ts';
import { revisionsOf } from '#core/actions/revisions.ts';
import type { Revisions } from '#core/api/actions.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { objectAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { labelSelectorText } from '#core/object/selectors.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';

/** The templates that the cluster still keeps of a workload. Any other kind has none. */
export async function readRevisions(client: ClusterClient, ref: ObjectRef): Promise<Revisions> {
  const workload = await getObject(client, ref);
  const obstacle = rolloutObstacle(workload, 'rolled back');
  const kind = historyKindOf(ref);
  if (!kind) return { revisions: [], obstacle };
  const selected = await listObjects(client, kind, {
    namespace: refOf(workload).namespace,
    labelSelector: labelSelectorText(objectAt(workload, 'spec', 'selector')),
  });
  const records = selected.filter((record) => controllerOf(record)?.uid === uidOf(workload));
  return { revisions: revisionsOf(workload, records, await shapeOf(client, workload)), obstacle };
}
