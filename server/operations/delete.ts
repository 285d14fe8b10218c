import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { DeletionPreview } from '#core/api/lifecycle.ts';
import type { JsonObject } from '#core/json/value.ts';
import { APPLY_ONLY, isApplyOnly } from '#core/lifecycle/apply-only.ts';
import { cascade, tally } from '#core/lifecycle/cascade.ts';
import { deletionWarnings, finalizersOf } from '#core/lifecycle/deletion-warnings.ts';
import { isKustomization } from '#core/lifecycle/flux-prune.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, objectPath } from '#server/cluster/objects.ts';
import { takeCensus } from './census.ts';
import { forecastDeletion } from './forecast.ts';

function refusalOf(live: JsonObject): string | undefined {
  if (!isApplyOnly(live)) return undefined;
  return `${describeRef(refOf(live))} is marked apply-only. To delete it, first remove its annotation ${APPLY_ONLY}.`;
}

function replaced(ref: ObjectRef): Failure {
  return new Failure(
    'stale',
    `${describeRef(ref)} was replaced by another object of that name. Nothing was deleted.`,
  );
}

export async function previewDeletion(client: ClusterClient, ref: ObjectRef): Promise<DeletionPreview> {
  const live = await getObject(client, ref);
  // An owner in a namespace has dependents only there, but a Kustomization applies anywhere.
  const reach = isKustomization(live) ? undefined : refOf(live).namespace;
  const [{ census, unread }, forecast] = await Promise.all([
    takeCensus(client, reach),
    forecastDeletion(client, live),
  ]);
  const casualties = cascade(live, census);
  return {
    uid: uidOf(live),
    refusal: refusalOf(live),
    casualties: tally(casualties),
    unread,
    warnings: isApplyOnly(live) ? [] : deletionWarnings([live, ...casualties.map(({ object }) => object)]),
    finalizers: finalizersOf(live),
    forecast,
  };
}

export async function deleteObject(
  client: ClusterClient,
  ref: ObjectRef,
  uid: string,
): Promise<{ gone: boolean }> {
  const live = await getObject(client, ref);
  if (uidOf(live) !== uid) throw replaced(ref);
  const refusal = refusalOf(live);
  if (refusal) throw new Failure('invalid', refusal);

  // Without a policy, a Job would leave its Pods behind.
  const options = {
    apiVersion: 'v1',
    kind: 'DeleteOptions',
    preconditions: { uid },
    propagationPolicy: 'Background',
  };
  try {
    await client.request({ method: 'DELETE', path: await objectPath(client, ref), body: options });
  } catch (error) {
    throw isFailure(error, 'conflict') && /Precondition failed|UID in the precondition/.test(error.message)
      ? replaced(ref)
      : error;
  }
  // The reply to a deletion differs from kind to kind, and some look the same whether or not it is over.
  const gone = await getObject(client, ref).then(
    (after) => uidOf(after) !== uid,
    (error: unknown) => isFailure(error, 'not-found'),
  );
  return { gone };
}
