import { gunzipSync } from 'node:zlib';
import pMap from 'p-map';
import type { Change, Forecast } from '#core/api/edit.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Restoration } from '#core/edit/undo.ts';
import { deletionForecast, withForecasts } from '#core/forecast/forecast.ts';
import {
  manifestAfter,
  nextApplies,
  type Outcome,
  withRefusal,
  withUntried,
} from '#core/forecast/next-apply.ts';
import type { Evidence } from '#core/forecast/situation.ts';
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
import { createSourceReader } from '#server/operations/source/reader.ts';
import { untilUnraced } from '#server/operations/write/races.ts';
import { dryRunPatch } from '#server/operations/write/requests.ts';
import { lookupIn } from './lookup.ts';
import { knownSwitches, readParents } from './reconcilers.ts';

const LARGEST_MANIFEST = 4 * 1024 * 1024;
/** Each trial of an owner's next apply is a dry run of the whole object, and an object can have hundreds of owners. */
const MOST_TRIALS = 8;
const TRIALS_AT_ONCE = 2;
/** After this long a forecast is given without the source, and is `provisional`. */
const SOURCE_PATIENCE_MS = 750;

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

/** Nothing, after a failure that is no verdict on the manifest: it must not fail an edit that is already saved. */
async function tryOut(client: ClusterClient, manifest: JsonObject): Promise<Failure | 'valid' | undefined> {
  try {
    await untilUnraced(async () =>
      dryRunPatch(client, await getObject(client, refOf(manifest)), manifest, EDIT_MANAGER),
    );
    return 'valid';
  } catch (error) {
    if (!isFailure(error)) throw error;
    // Admission judges our user, manager and method, which are not the reconciler's.
    return error.code === 'invalid' && !(error instanceof Denial) ? error : undefined;
  }
}

/** Says for each change whether it will last. */
export async function forecastChanges(
  client: ClusterClient,
  outcome: Outcome & Pick<Evidence, 'writer'>,
  planned: Planned[],
  undoing?: Restoration,
): Promise<Change[]> {
  if (planned.length === 0) return [];
  const { before, after, shape, writer } = outcome;
  const parents = await readParents(client, before);
  const sources = createSourceReader(client, lookupIn(client), { patienceMs: SOURCE_PATIENCE_MS });
  const changes = withForecasts(before, parents, planned, {
    shape,
    writer,
    reading: await sources.read({ live: before, parents, edited: after }),
    lastApplied: lastAppliedOf(before),
    definitions: knownSwitches(client),
    restores: undoing?.restores,
  });
  const applies = nextApplies(changes, parents);
  const trials = await pMap(
    applies.slice(0, MOST_TRIALS),
    (next) => tryOut(client, manifestAfter(next, outcome)),
    {
      concurrency: TRIALS_AT_ONCE,
    },
  );
  const judged = applies.reduce((all, next, index) => {
    const trial = trials[index];
    return isFailure(trial) ? withRefusal(all, next, trial) : all;
  }, changes);
  const untried = applies.filter((_, index) => trials[index] === undefined);
  return withUntried(judged, untried);
}

/** `reverted` means that the object will be brought back. */
export async function forecastDeletion(client: ClusterClient, live: JsonObject): Promise<Forecast> {
  return deletionForecast(live, await readParents(client, live));
}
