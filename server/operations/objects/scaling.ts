import { autoscalersAmong } from '#core/actions/scale.ts';
import type { Scaling } from '#core/api/actions.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { numberAt } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { definitionOf, REPLICAS, replicasFieldBy } from '#core/object/replicas.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';
import { getObject, objectPath } from '#server/cluster/resources/objects.ts';
import { readParents } from '#server/operations/reconcilers/reconcilers.ts';

/** For a user who may not read the definition: whether the scale subresource shows the usual field's value. */
async function scalesAsUsual(client: ClusterClient, ref: ObjectRef): Promise<boolean> {
  const { body } = await client.request({ path: [...(await objectPath(client, ref)), 'scale'] });
  return numberAt(await getObject(client, ref), ...REPLICAS) === (numberAt(body, ...REPLICAS) ?? 0);
}

/** The keys of the field that a kind's scale subresource sets. Writing that field gives it a review and an undo. */
export async function replicasField(client: ClusterClient, ref: ObjectRef): Promise<string[]> {
  const { plural, subresources } = await findResource(client, ref);
  if (!subresources.includes('scale'))
    throw new Failure('invalid', `${nameOf(ref)} cannot be scaled: its kind has no scale subresource.`);
  const definition = definitionOf(ref, plural);
  try {
    return replicasFieldBy(definition && (await getObject(client, definition)), ref);
  } catch (error) {
    if (!isFailure(error, 'forbidden', 'not-found')) throw error;
    if (await scalesAsUsual(client, ref)) return REPLICAS;
    const unknown = `Only the definition of ${ref.kind} says which field holds its replicas.`;
    throw new Failure('invalid', `${unknown} Edit that field in the manifest. ${error.message}`);
  }
}

export async function readScaling(client: ClusterClient, ref: ObjectRef): Promise<Scaling> {
  const [field, object] = await Promise.all([replicasField(client, ref), getObject(client, ref)]);
  return {
    replicas: numberAt(object, ...field) ?? 0,
    ...autoscalersAmong(await readParents(client, object)),
  };
}
