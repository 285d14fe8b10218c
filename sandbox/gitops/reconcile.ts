import { isFailure } from '#core/api/failure.ts';
import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { annotationOf, describeRef, refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { messageOf } from '../log.ts';
import { mergePatch, recordEvent, timestamp } from '../writes.ts';
import { applyFromGit } from './apply.ts';
import { inventoryEntry, prune } from './inventory.ts';
import { FLUX_MANAGER, REQUESTED_AT, STAND_IN_NOTE } from './names.ts';
import { manifestsOf, revisionOf } from './repository.ts';

/** One pass over a Kustomization, ending in its status. Throws if the pass should simply be tried again. */
export async function reconcile(
  client: ClusterClient,
  kustomization: JsonObject,
  repository: JsonObject,
): Promise<void> {
  const revision = revisionOf(repository);
  const status = await applyAll(client, kustomization, repository).then(
    (entries): JsonObject => ({
      conditions: [readyCondition(kustomization, true, `Applied revision ${revision.slice(0, 21)}.`)],
      inventory: { entries },
      lastAppliedRevision: revision,
    }),
    (error: unknown): JsonObject => {
      if (isFailure(error, 'conflict', 'unavailable')) throw error;
      return { conditions: [readyCondition(kustomization, false, messageOf(error))] };
    },
  );
  const handled = {
    observedGeneration: numberAt(kustomization, 'metadata', 'generation') ?? 0,
    lastAttemptedRevision: revision,
    lastHandledReconcileAt: annotationOf(kustomization, REQUESTED_AT) ?? null,
  };
  await mergePatch(
    client,
    kustomization,
    { status: { ...status, ...handled } },
    { manager: FLUX_MANAGER, subresource: 'status' },
  );
}

/** Returns the new inventory. */
async function applyAll(
  client: ClusterClient,
  kustomization: JsonObject,
  repository: JsonObject,
): Promise<JsonObject[]> {
  const manifests = manifestsOf(repository, kustomization);
  for (const manifest of manifests) {
    const outcome = await applyFromGit(client, kustomization, manifest);
    if (outcome !== 'created' && outcome !== 'configured') continue;
    const message = `${describeRef(refOf(manifest))} ${outcome}`;
    await recordEvent(client, kustomization, 'gitops-stand-in', {
      type: 'Normal',
      reason: 'Progressing',
      message,
    });
  }
  const entries = manifests.map(inventoryEntry);
  await prune(client, kustomization, entries);
  return entries;
}

function readyCondition(kustomization: JsonObject, ready: boolean, detail: string): JsonObject {
  const status = ready ? 'True' : 'False';
  const unchanged = listAt(kustomization, 'status', 'conditions').find(
    (condition) => stringAt(condition, 'type') === 'Ready' && stringAt(condition, 'status') === status,
  );
  return {
    type: 'Ready',
    status,
    reason: ready ? 'ReconciliationSucceeded' : 'ReconciliationFailed',
    message: `${STAND_IN_NOTE}. ${detail}`,
    observedGeneration: numberAt(kustomization, 'metadata', 'generation') ?? 0,
    lastTransitionTime: stringAt(unchanged, 'lastTransitionTime') ?? timestamp(),
  };
}
