import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Ownership, Repair, RepairRequest } from '#core/api/ownership.ts';
import { assertAccepted } from '#core/edit/side-effects.ts';
import { type Entry, entriesOf, ownerId } from '#core/fields/entries.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { type JsonObject, listAt } from '#core/json/value.ts';
import { describeRef, uidOf } from '#core/object/identity.ts';
import { holdingsOf, reconcilerManagers } from '#core/owners/holdings.ts';
import { planRepair, type RepairPlan } from '#core/owners/repair.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { digestOf } from '#server/operations/digest.ts';
import { signWrite } from '#server/operations/who.ts';
import { moveOwnership } from '#server/operations/write/move-ownership.ts';

export async function readOwnership(client: ClusterClient, ref: ObjectRef): Promise<Ownership> {
  const object = await getObject(client, ref);
  const gone = new Set<string>();
  for (const apiVersion of new Set(entriesOf(object).map((entry) => entry.apiVersion))) {
    // An API that merely does not answer is not gone.
    await findResource(client, { apiVersion, kind: ref.kind }).catch((error: unknown) => {
      if (isFailure(error, 'not-found')) gone.add(apiVersion);
    });
  }
  return {
    holdings: holdingsOf(object, await shapeOf(client, object), gone),
    reconcilers: reconcilerManagers(object),
    raw: listAt(object, 'metadata', 'managedFields'),
  };
}

function idOf({ fields }: RepairPlan): string {
  const moves = fields.map(({ path, owners }) => [path, owners.map(ownerId).toSorted()]);
  return digestOf(moves);
}

/** Changes who owns fields, and no value unless admission does and that is accepted. The fields that move are those of the first look, or none. */
export async function repairOwnership(
  client: ClusterClient,
  ref: ObjectRef,
  request: RepairRequest,
): Promise<Repair> {
  const object = await getObject(client, ref);
  if (request.uid !== undefined && request.uid !== uidOf(object)) {
    throw new Failure('stale', `${describeRef(ref)} was deleted and created again since you opened it.`);
  }
  const shape = await shapeOf(client, object);
  const plan = planRepair(object, shape, request);
  const id = idOf(plan);

  const move = (_: Entry[], live: JsonObject): Entry[] => {
    const current = planRepair(live, shape, request);
    if (request.dryRun || idOf(current) === (request.expect ?? id)) return current.entries;
    throw new Failure('stale', 'The owners changed since the preview, so nothing was moved. Look again.');
  };
  const { sideEffect, warnings } = await moveOwnership(client, object, EDIT_MANAGER, move, {
    dryRun: request.dryRun,
    vet: (effect) => assertAccepted(effect, request),
  }).catch((error: unknown) => {
    if (!request.dryRun || !isFailure(error, 'forbidden', 'read-only')) throw error;
    return { sideEffect: undefined, warnings: [`What admission would add is unknown. ${error.message}`] };
  });
  if (!request.dryRun && plan.fields.length > 0) {
    const fields = plan.fields.flatMap(({ pointer, path }) => (pointer ? { pointer, path } : []));
    await signWrite(client, { verb: 'reassigned', object, fields });
  }
  return {
    id,
    fields: plan.fields,
    warnings: [...plan.warnings, ...warnings],
    ...(sideEffect && { sideEffects: [sideEffect.message] }),
  };
}
