import type { ObjectRef } from '#core/api/common.ts';
import type { Consent } from '#core/api/consent.ts';
import type { Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import { isDue, PAUSED_LABEL, recordedOn, type SwitchRecord } from '#core/pause/record.ts';
import { recordedSteps } from '#core/pause/resume-steps.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { kindsToScan, scanKinds } from '#server/cluster/resources/scan.ts';
import { readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { runResume } from './resume.ts';

const KINDS_NAMED = 5;

interface Expired {
  resumed: { id: string; on: ObjectRef }[];
  warnings: string[];
}

/**
 * Lifts the object's switches that are due: those of one user, or else anyone's. That is judged again
 * at the write, so an extension that comes first wins, and a second expiry finds nothing to do.
 */
export async function expireObject(
  client: ClusterClient,
  ref: ObjectRef,
  now: number,
  user?: string,
  consent: Consent = {},
): Promise<Expired> {
  const reconciled = await readReconciled(client, ref);
  const when = (entry: SwitchRecord): boolean =>
    isDue(entry, now) && (user === undefined || entry.by === user);
  const steps = recordedSteps(reconciled, reconciled.object).map((step) => Object.assign(step, { when }));
  const { ended, warnings } = await runResume(client, reconciled, steps, consent);
  return { resumed: ended.map(({ id, target }) => ({ id, on: refOf(target) })), warnings };
}

/**
 * The metadata of every object that has a pause record, and the kinds that could not be searched.
 * Where all namespaces are forbidden, it searches that of the context.
 */
export async function findPaused(
  client: ClusterClient,
  namespace?: string,
): Promise<{ objects: JsonObject[]; unsearched: string[] }> {
  async function search(resource: Resource, within = namespace): Promise<JsonObject[]> {
    try {
      const labelSelector = `${PAUSED_LABEL}=true`;
      return await listObjects(client, resource, { namespace: within, labelSelector, metadataOnly: true });
    } catch (error) {
      if (!isFailure(error, 'forbidden') || !resource.namespaced || within) throw error;
      return search(resource, client.namespace);
    }
  }
  const { kinds, unread } = await kindsToScan(client, { namespace, verb: 'patch' });
  const found = await scanKinds(kinds, search, (each) => unread.push(each));
  return { objects: found.flat(), unsearched: unread.map(({ what }) => what) };
}

/** Resumes anyone's pauses that are due. One that fails does not hold up the others. */
export async function resumeExpired(
  client: ClusterClient,
  namespace?: string,
  now = Date.now(),
  consent: Consent = {},
): Promise<Expired & { failures: string[] }> {
  const { objects, unsearched } = await findPaused(client, namespace);
  const all: Expired & { failures: string[] } = { resumed: [], warnings: [], failures: [] };
  if (unsearched.length > 0) {
    const more = unsearched.length > KINDS_NAMED ? ` and ${unsearched.length - KINDS_NAMED} more` : '';
    all.warnings.push(`Could not search ${unsearched.slice(0, KINDS_NAMED).join(', ')}${more}.`);
  }
  for (const object of objects.filter((each) =>
    [...recordedOn(each).values()].some((entry) => isDue(entry, now)),
  )) {
    try {
      const { resumed, warnings } = await expireObject(client, refOf(object), now, undefined, consent);
      all.resumed.push(...resumed);
      all.warnings.push(...warnings);
    } catch (error) {
      if (!isFailure(error)) throw error;
      if (error.code !== 'not-found') all.failures.push(`${describeRef(refOf(object))}: ${error.message}`);
    }
  }
  return all;
}
