import { Failure, isFailure } from '#core/api/failure.ts';
import { CRD, NAMESPACE } from '#core/bundle/members.ts';
import { mayDelete, outOfDate } from '#core/bundle/plan.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { mustKeep } from '#core/lifecycle/apply-only.ts';
import { groupKindOf, refOf, uidOf } from '#core/object/identity.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { collectionPath } from '#server/cluster/resources/objects.ts';
import { deleteExactly, reasonToKeep } from '#server/operations/objects/delete.ts';
import { findObject, poll, type Run } from './run.ts';

const HOLD_DATA = new Set([CRD, NAMESPACE, '/PersistentVolume', '/PersistentVolumeClaim']);
const IMMUTABLE = /immutable|(may not|cannot|can not) (be )?(change|update)|updates to .* are forbidden/;

export function namesImmutableField(error: unknown): boolean {
  const causes = error instanceof ClusterError ? listAt(error.status, 'details', 'causes') : [];
  return causes.some((cause) => IMMUTABLE.test(stringAt(cause, 'message') ?? ''));
}

/** Throws unless the object may be deleted, and its replacement would be accepted. */
export async function assertRecreatable(
  { client, options }: Run,
  manifest: JsonObject,
  live: JsonObject,
): Promise<void> {
  const ref = refOf(live);
  const refuse = (reason: string): never => {
    throw new Failure('invalid', `An immutable field differs, and the object cannot be recreated. ${reason}`);
  };
  if (HOLD_DATA.has(groupKindOf(ref))) refuse(`Deleting a ${ref.kind} loses what it holds.`);
  const kept = options.applyOnly
    ? 'This run is apply-only.'
    : (mustKeep(manifest) ?? (await reasonToKeep(client, live)));
  if (kept) refuse(kept);
  if (!mayDelete(options, live))
    throw new Failure(
      'stale',
      outOfDate('this object would be deleted and created again, which it did not show.'),
    );
  // The API server validates before it checks the name, so "already exists" means that the object is valid.
  const path = await collectionPath(client, ref, ref.namespace);
  await client
    .request({ method: 'POST', path, query: { dryRun: 'All', fieldValidation: 'Strict' }, body: manifest })
    .catch((error: unknown) => {
      if (!isFailure(error, 'conflict')) throw error;
    });
}

export async function deleteAndWait(run: Run, live: JsonObject): Promise<void> {
  await deleteExactly(run.client, live);
  const isGone = async (): Promise<boolean> =>
    uidOf((await findObject(run.client, refOf(live))) ?? {}) !== uidOf(live);
  if (!(await poll(run, isGone)))
    throw new Failure('unavailable', 'It is being deleted and is not gone yet. Run again to create it.');
}
