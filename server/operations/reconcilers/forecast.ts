import { gunzipSync } from 'node:zlib';
import type { Change, Forecast } from '#core/api/edit.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Restoration } from '#core/edit/undo.ts';
import { deletionForecast, withForecasts } from '#core/forecast/forecast.ts';
import { nextApplies, type Outcome, withRefusal } from '#core/forecast/next-apply.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { parseJson } from '#core/json/text.ts';
import type { Json, JsonObject } from '#core/json/value.ts';
import { annotationOf, refOf } from '#core/object/identity.ts';
import { LAST_APPLIED } from '#core/object/well-known.ts';
import type { Planned } from '#core/reconcilers/forecaster.ts';
import { RECONCILER_TYPES } from '#core/reconcilers/tools.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { Denial } from '#server/cluster/denial.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { untilUnraced } from '#server/operations/write/races.ts';
import { dryRunPatch } from '#server/operations/write/requests.ts';
import { knownSwitches, readParents } from './reconcilers.ts';

const LARGEST_MANIFEST = 4 * 1024 * 1024;

/** An annotation is anyone's text, and one that cannot be read is no evidence. */
export function lastAppliedOf(live: JsonObject): Json | undefined {
  const packed = RECONCILER_TYPES.map(
    ({ packedManifest }) => packedManifest && annotationOf(live, packedManifest),
  ).find(Boolean);
  try {
    const text = packed
      ? gunzipSync(Buffer.from(packed, 'base64'), { maxOutputLength: LARGEST_MANIFEST }).toString()
      : annotationOf(live, LAST_APPLIED);
    return text ? parseJson(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Any other failure is no verdict on the manifest, and must not fail an edit that is already saved. */
async function refusalOf(client: ClusterClient, manifest: JsonObject): Promise<Failure | undefined> {
  try {
    await untilUnraced(async () =>
      dryRunPatch(client, await getObject(client, refOf(manifest)), manifest, EDIT_MANAGER),
    );
    return undefined;
  } catch (error) {
    if (!isFailure(error)) throw error;
    // Admission judges our user, manager and method, which are not the reconciler's.
    return error.code === 'invalid' && !(error instanceof Denial) ? error : undefined;
  }
}

/** Says for each change whether it will last. */
export async function forecastChanges(
  client: ClusterClient,
  outcome: Outcome,
  planned: Planned[],
  undoing?: Restoration,
): Promise<Change[]> {
  if (planned.length === 0) return [];
  const { before, shape } = outcome;
  const parents = await readParents(client, before);
  const changes = withForecasts(before, parents, planned, {
    shape,
    lastApplied: lastAppliedOf(before),
    definitions: knownSwitches(client),
    restores: undoing?.restores,
  });
  const trials = await Promise.all(
    nextApplies(changes, parents, outcome).map(async (next) => ({
      next,
      refusal: await refusalOf(client, next.manifest),
    })),
  );
  return trials.reduce(
    (all, { next, refusal }) => (refusal ? withRefusal(all, next, refusal) : all),
    changes,
  );
}

/** `reverted` means that the object will be brought back. */
export async function forecastDeletion(client: ClusterClient, live: JsonObject): Promise<Forecast> {
  return deletionForecast(live, await readParents(client, live));
}
