import { imagesOf } from '#core/actions/images.ts';
import { isFinished, jobFrom, jobName, runCautions } from '#core/actions/job.ts';
import { isCronJob } from '#core/actions/kinds.ts';
import type { Run, RunRequest } from '#core/api/actions.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { dig, type JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf, refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { collectionPath, getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { digestOf } from '#server/operations/digest.ts';
import { signWrite } from '#server/operations/who.ts';

const isJobOf = (cronJob: JsonObject, job: JsonObject): boolean => ownerUids(job).includes(uidOf(cronJob));

/** A CronJob's status lists only the Jobs that it made itself, so those made by hand are looked for. */
async function cautionsOn(client: ClusterClient, cronJob: JsonObject, job: ObjectRef): Promise<string[]> {
  try {
    const jobs = await listObjects(client, job, { namespace: job.namespace });
    const unfinished = jobs.filter((each) => isJobOf(cronJob, each) && !isFinished(each));
    return runCautions(cronJob, unfinished.map(refOf).map(nameOf));
  } catch (error) {
    if (!isFailure(error)) throw error;
    return [...runCautions(cronJob, []), `Another of its Jobs may be running. ${error.message}`];
  }
}

/** Makes a Job from a CronJob. The name is the guard against a second one: asking again with it makes none. */
export async function runCronJob(
  client: ClusterClient,
  ref: ObjectRef,
  { uid, name = jobName(ref.name), reviewed, dryRun }: RunRequest,
): Promise<Run> {
  if (!isCronJob(ref)) throw new Failure('invalid', `${nameOf(ref)} cannot be run: only a CronJob can.`);
  const cronJob = await getObject(client, ref);
  if (uid !== undefined && uidOf(cronJob) !== uid)
    throw new Failure('stale', `${describeRef(ref)} was deleted and created again since you opened it.`);
  const digest = digestOf([uidOf(cronJob), dig(cronJob, 'spec', 'jobTemplate') ?? null]);
  if (reviewed !== undefined && reviewed !== digest)
    throw new Failure('stale', `The Job template of ${describeRef(ref)} has changed since the review.`);

  const manifest = jobFrom(cronJob, name);
  const job = refOf(manifest);
  try {
    const { body, warnings } = await client.request({
      method: 'POST',
      path: await collectionPath(client, job, job.namespace),
      query: { fieldManager: EDIT_MANAGER, dryRun: dryRun ? 'All' : undefined },
      body: manifest,
    });
    if (!dryRun)
      await signWrite(client, {
        verb: 'created',
        object: body,
        manager: EDIT_MANAGER,
        resourceVersion: resourceVersionOf(body),
      });
    const cautions = dryRun ? await cautionsOn(client, cronJob, job) : [];
    return { job, digest, images: imagesOf(body), warnings: [...cautions, ...warnings] };
  } catch (error) {
    const isLost = error instanceof Unconfirmed;
    if (!isLost && !isFailure(error, 'exists', 'conflict')) throw error;
    const made = await getObject(client, job).catch(() => undefined);
    if (!made || !isJobOf(cronJob, made))
      throw isLost ? withNote(error, `Look for ${describeRef(job)}.`) : error;
    const warnings = isLost ? [] : [`${nameOf(job)} was already made, so no second one is.`];
    return { job, digest, images: imagesOf(made), warnings };
  }
}
