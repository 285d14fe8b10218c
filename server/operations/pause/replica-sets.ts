import { isFailure } from '#core/api/failure.ts';
import { equal, type JsonObject, objectAt } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import type { Plan } from '#core/pause/plan-pause.ts';
import { recordedOn, rollsBackAnnotations } from '#core/pause/record.ts';
import { inStepWith } from '#core/pause/rollback.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';
import { vetBy, writePlan } from './pause-write.ts';

const REPLICA_SET = { apiVersion: 'apps/v1', kind: 'ReplicaSet' };

const annotationsOf = (object: JsonObject): JsonObject => objectAt(object, 'metadata', 'annotations');

/**
 * Gives each ReplicaSet of a Deployment its present record, or none, so that a rollback neither drops a pause nor
 * brings one back. The pause or resume stands without this, so a failure is only a warning.
 */
export async function updateReplicaSets(client: ClusterClient, deployment: JsonObject): Promise<string[]> {
  if (!rollsBackAnnotations(deployment)) return [];
  const ref = refOf(deployment);
  const plan = (live: JsonObject): Plan => ({
    manifest: inStepWith(live, deployment, knownSwitches(client)),
    warnings: [],
  });
  const isBehind = (replicaSet: JsonObject): boolean =>
    controllerOf(replicaSet)?.uid === uidOf(deployment) &&
    !equal(annotationsOf(plan(replicaSet).manifest), annotationsOf(replicaSet));
  function warningFor(error: unknown): string[] {
    if (!isFailure(error)) throw error;
    if (error.code === 'not-found') return [];
    const risk =
      recordedOn(deployment).size > 0 ? 'lose the reason and end of its pause' : 'bring back an old pause';
    return [
      `A "kubectl rollout undo" of ${nameOf(ref)} may ${risk}: its ReplicaSets were not updated. ${error.message}`,
    ];
  }
  try {
    const all = await listObjects(client, REPLICA_SET, { namespace: ref.namespace, metadataOnly: true });
    const writes = all
      .filter(isBehind)
      .map((replicaSet) => writePlan(client, replicaSet, plan, vetBy({})).then(() => [], warningFor));
    return (await Promise.all(writes)).flat().slice(0, 1);
  } catch (error) {
    return warningFor(error);
  }
}
