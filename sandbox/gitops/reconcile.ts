import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { messageOf } from '../log.ts';
import { mergePatch, recordEvent } from '../writes.ts';
import { applyFromGit } from './apply.ts';
import { historyAfter } from './history.ts';
import { inventoryEntry, prune } from './inventory.ts';
import { FLUX_MANAGER } from './names.ts';
import { passStatus } from './passes.ts';
import type { Artifact } from './source.ts';

/** One pass over a Kustomization, ending in its status. Throws if the pass should simply be tried again. */
export async function reconcile(
  client: ClusterClient,
  kustomization: JsonObject,
  artifact: Artifact,
): Promise<void> {
  const { revision } = artifact;
  const began = Date.now();
  const built = artifact.build();
  const status = await built
    .then((manifests) => applyAll(client, kustomization, manifests))
    .then(
      (entries): JsonObject => ({
        ...passStatus(
          kustomization,
          true,
          'ReconciliationSucceeded',
          `Applied revision ${shortened(revision)}.`,
        ),
        inventory: { entries },
        lastAppliedRevision: revision,
      }),
      (error: unknown): JsonObject => {
        if (isFailure(error, 'conflict', 'unavailable')) throw error;
        return passStatus(kustomization, false, 'ReconciliationFailed', messageOf(error));
      },
    );
  // A build that failed has no digest, and leaves no snapshot.
  const manifests = await built.catch(() => undefined);
  const outcome = status.inventory ? 'ReconciliationSucceeded' : 'ReconciliationFailed';
  if (manifests) status.history = historyAfter(kustomization, { manifests, revision, outcome, began });
  await mergePatch(
    client,
    kustomization,
    { status: { ...status, lastAttemptedRevision: revision } },
    { manager: FLUX_MANAGER, subresource: 'status' },
  );
}

/** Returns the new inventory. */
async function applyAll(
  client: ClusterClient,
  kustomization: JsonObject,
  manifests: JsonObject[],
): Promise<JsonObject[]> {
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

const shortened = (revision: string): string => revision.replace(/(:[\da-f]{7})[\da-f]+$/, '$1');
