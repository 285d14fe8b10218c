import { gunzipSync } from 'node:zlib';
import type { Change, Forecast } from '#core/api/edit.ts';
import { type Failure, isFailure } from '#core/api/failure.ts';
import type { Restoration } from '#core/edit/undo.ts';
import { parseJson } from '#core/json/text.ts';
import type { Json, JsonObject } from '#core/json/value.ts';
import { annotationOf, refOf } from '#core/object/identity.ts';
import { LAST_APPLIED } from '#core/object/well-known.ts';
import { deletionForecast, withForecasts } from '#core/reconcilers/forecast/forecast.ts';
import type { Planned } from '#core/reconcilers/forecast/forecaster.ts';
import { nextApplies, type Outcome, withRefusal } from '#core/reconcilers/forecast/next-apply.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { readParents, tableOf } from './reconcilers.ts';
import { untilUnraced } from '#server/operations/write/races.ts';
import { dryRunPatch } from '#server/operations/write/requests.ts';

const LARGEST_MANIFEST = 4 * 1024 * 1024;

/** k3s compresses its copy. An annotation is anyone's text, and one that cannot be read is no evidence. */
export function lastAppliedOf(live: JsonObject): Json | undefined {
  const packed = annotationOf(live, 'objectset.rio.cattle.io/applied');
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
    await untilUnraced(async () => dryRunPatch(client, await getObject(client, refOf(manifest)), manifest));
    return undefined;
  } catch (error) {
    if (!isFailure(error)) throw error;
    return error.code === 'invalid' ? error : undefined;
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
    table: tableOf(client),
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
