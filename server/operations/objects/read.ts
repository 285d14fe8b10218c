import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { ownedFields } from '#core/fields/owned-fields.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { shownOf } from '#core/object/shown.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';
import { openRolloutOf } from '#core/readiness/readiness.ts';
import { writeYaml } from '#core/yaml/write.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';

/** What the page is shown of an object. A Secret's values are masked. */
export async function viewOf(client: ClusterClient, object: JsonObject): Promise<ObjectView> {
  const shape = await shapeOf(client, object);
  return {
    uid: uidOf(object),
    resourceVersion: resourceVersionOf(object),
    createdAt: stringAt(object, 'metadata', 'creationTimestamp'),
    deletingSince: stringAt(object, 'metadata', 'deletionTimestamp'),
    yaml: writeYaml(shownOf(object)),
    fields: ownedFields(object, shape),
    hasPodSpec: podSpecsIn(object).length > 0,
    rollout: openRolloutOf(object, Date.now()),
    shape,
  };
}

export async function readObject(client: ClusterClient, ref: ObjectRef): Promise<ObjectView> {
  return viewOf(client, await getObject(client, ref));
}
