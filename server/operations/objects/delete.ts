import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { DeletionPreview } from '#core/api/lifecycle.ts';
import type { JsonObject } from '#core/json/value.ts';
import { mustKeep, mustKeepAny } from '#core/lifecycle/apply-only.ts';
import { cascade, deletionWarnings, finalizersOf, prunes, tally } from '#core/lifecycle/cascade.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, objectPath } from '#server/cluster/resources/objects.ts';
import { forecastDeletion } from '#server/operations/reconcilers/forecast.ts';
import { signWrite } from '#server/operations/who.ts';
import { takeCensus } from './census.ts';

const withRemedy = (reason?: string): string | undefined =>
  reason && `${reason} To delete it, first remove that mark.`;

/** Where a deletion can take other objects with it. One that prunes reaches every namespace. */
export function reachOf(object: JsonObject): string | undefined {
  const { apiVersion, kind, name, namespace } = refOf(object);
  if (apiVersion === 'v1' && kind === 'Namespace') return name;
  return prunes({ apiVersion, kind }) ? undefined : namespace;
}

/** Why the object must not be deleted: it is apply-only, or would take such an object with it. */
export async function reasonToKeep(client: ClusterClient, live: JsonObject): Promise<string | undefined> {
  if (mustKeep(live)) return mustKeep(live);
  const { census } = await takeCensus(client, reachOf(live));
  return mustKeepAny(
    live,
    cascade(live, census).map(({ object }) => object),
  );
}

function replaced(ref: ObjectRef): Failure {
  return new Failure(
    'stale',
    `${describeRef(ref)} was replaced by another object of that name. Nothing was deleted.`,
  );
}

export async function previewDeletion(client: ClusterClient, ref: ObjectRef): Promise<DeletionPreview> {
  const live = await getObject(client, ref);
  const [{ census, unread }, forecast] = await Promise.all([
    takeCensus(client, reachOf(live)),
    forecastDeletion(client, live),
  ]);
  const casualties = cascade(live, census);
  const going = casualties.map(({ object }) => object);
  return {
    uid: uidOf(live),
    refusal: withRemedy(mustKeepAny(live, going)),
    casualties: tally(casualties),
    unread,
    warnings: deletionWarnings([live, ...going]),
    finalizers: finalizersOf(live),
    forecast,
  };
}

/** Deletes this object, and no other that has taken its name. Callers first ask whether it must be kept. */
export async function deleteExactly(client: ClusterClient, live: JsonObject): Promise<void> {
  const [ref, uid] = [refOf(live), uidOf(live)];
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
  await signWrite(client, { verb: 'deleted', object: live });
}

export async function deleteObject(
  client: ClusterClient,
  ref: ObjectRef,
  uid: string,
): Promise<{ gone: boolean }> {
  const live = await getObject(client, ref);
  if (uidOf(live) !== uid) throw replaced(ref);
  const refusal = withRemedy(await reasonToKeep(client, live));
  if (refusal) throw new Failure('invalid', refusal);

  await deleteExactly(client, live);
  // The reply to a deletion differs from kind to kind, and some look the same whether or not it is over.
  const gone = await getObject(client, ref).then(
    (after) => uidOf(after) !== uid,
    (error: unknown) => isFailure(error, 'not-found'),
  );
  return { gone };
}
