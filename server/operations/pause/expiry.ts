import type { ObjectRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Landing, ResumePreview, ResumeRequest, Reverts } from '#core/api/pause.ts';
import { describeChange, describeReverts } from '#core/forecast/resumption.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import { waitsToLand } from '#core/pause/proposals.ts';
import { isDue, PAUSED_LABEL, recordedOn, type SwitchRecord } from '#core/pause/record.ts';
import { recordedSteps } from '#core/pause/resume-steps.ts';
import type { ReconciledObject } from '#core/pause/switches.ts';
import { mayLoseLabels } from '#core/reconcilers/tools.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { kindsToScan, scanKinds } from '#server/cluster/resources/scan.ts';
import { readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { recordExpiry } from './expiry-event.ts';
import { type PlannedResume, type Reviewed, reviewSteps } from './resume-preview.ts';
import { runResume } from './resume.ts';
import { lastLook } from './reviewed-resume.ts';
import { handBack, removeGivenUp } from './settlement.ts';

const KINDS_NAMED = 5;

interface Expired {
  resumed: { id: string; on: ObjectRef }[];
  reverts: Reverts;
  warnings: string[];
  /** Of a pause that waits for its fix. */
  landing?: Landing;
}

type Terms = Omit<ResumeRequest, 'switch' | 'undo'>;

/** The object's switches that are due by then: those of one user, or else anyone's. */
export async function planExpiry(
  client: ClusterClient,
  ref: ObjectRef,
  time: number,
  user?: string,
): Promise<PlannedResume> {
  const reconciled = await readReconciled(client, ref);
  const when = (entry: SwitchRecord): boolean =>
    isDue(entry, time) && (user === undefined || entry.by === user);
  const steps = recordedSteps(reconciled, reconciled.object).map((step) => Object.assign(step, { when }));
  return { reconciled, steps };
}

/** Resumes with nobody to ask. */
async function resumeUnattended(
  client: ClusterClient,
  { reconciled, steps }: PlannedResume,
  review: () => Promise<Reviewed>,
  terms: Terms,
): Promise<Expired> {
  const { reverts, settlements, ...look } = await lastLook(review, terms.reviewed);
  const handed = await handBack(settlements);
  const { ended, warnings } = await runResume(client, reconciled, steps, terms);
  if (ended.length === 0) return { resumed: [], reverts: { changes: [], recreates: [] }, warnings };
  return {
    resumed: ended.map(({ id, target }) => ({ id, on: refOf(target) })),
    reverts,
    warnings: [...new Set([...look.warnings, ...handed, ...warnings, ...(await removeGivenUp(settlements))])],
  };
}

/**
 * Lifts the object's switches that are due, and says what that reverts. What is due is judged again
 * at the write, so an extension that comes first wins, and a second expiry finds nothing to do.
 */
export async function expireObject(
  client: ClusterClient,
  ref: ObjectRef,
  now: number,
  user?: string,
  terms: Terms = {},
): Promise<Expired> {
  const plan = await planExpiry(client, ref, now, user);
  const expired = await resumeUnattended(
    client,
    plan,
    () => reviewSteps(client, [plan], { dryRuns: false }),
    terms,
  );
  await recordExpiry(client, plan.reconciled.object, expired.reverts);
  return expired;
}

/** The object's switches that wait for a fix: those that one user made or set to wait, or else anyone's. */
export function planLanding(reconciled: ReconciledObject, user?: string): PlannedResume {
  const steps = recordedSteps(reconciled, reconciled.object).flatMap((step) => {
    const entry = recordedOn(step.target).get(step.id);
    if (!entry || !waitsToLand(entry)) return [];
    const users = [entry.by, ...entry.for.map(({ untilLanded }) => untilLanded?.by)];
    // Whoever joins the pause or changes its terms before the write wins.
    const when = (now: SwitchRecord): boolean => stringifyJson(now.for) === stringifyJson(entry.for);
    return user === undefined || users.includes(user) ? [{ ...step, when }] : [];
  });
  return { reconciled, steps };
}

/** Lifts the object's switches whose fix has landed. `landing` says why not, and is absent if none waits. */
export async function landObject(
  client: ClusterClient,
  ref: ObjectRef,
  user?: string,
  terms: Terms = {},
): Promise<Expired> {
  async function look(): Promise<Reviewed & { plan: PlannedResume }> {
    const plan = planLanding(await readReconciled(client, ref), user);
    return { plan, ...(await reviewSteps(client, [plan], { dryRuns: false })) };
  }
  const first = await look();
  // The first look may have waited for Git, and someone may have edited meanwhile. The second finds the build done.
  const { plan, ...reviewed } = first.preview.landing?.state === 'landed' ? await look() : first;
  const { landing } = reviewed.preview;
  if (landing?.state !== 'landed')
    return { resumed: [], reverts: { changes: [], recreates: [] }, warnings: [], landing };
  return {
    ...(await resumeUnattended(client, plan, async () => reviewed, { ...terms, reviewed: [] })),
    landing,
  };
}

function whyPaused(ref: ObjectRef, landing?: Landing): string[] {
  if (!landing || landing.state === 'landed') return [];
  const lines = landing.changes.map((change) => `  ${describeChange(change)}`);
  return [[`${describeRef(ref)} stays paused. ${landing.message}`, ...lines].join('\n')];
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
      const labelSelector = mayLoseLabels(resource) ? undefined : `${PAUSED_LABEL}=true`;
      return await listObjects(client, resource, { namespace: within, labelSelector, metadataOnly: true });
    } catch (error) {
      if (!isFailure(error, 'forbidden') || !resource.namespaced || within) throw error;
      return search(resource, client.namespace);
    }
  }
  const { kinds, unread } = await kindsToScan(client, { namespace, verb: 'patch' });
  const found = await scanKinds(kinds, search, (each) => unread.push(each));
  const [first] = unread;
  if (first && found.length === 0) {
    const code = first.forbidden ? 'forbidden' : 'unavailable';
    throw new Failure(code, `No list could be read, so it is unknown which pauses are due. ${first.message}`);
  }
  return {
    objects: found.flat().filter((object) => recordedOn(object).size > 0),
    unsearched: unread.map(({ what }) => what),
  };
}

async function findDue(
  client: ClusterClient,
  namespace: string | undefined,
  now: number,
): Promise<{ refs: ObjectRef[]; waiting: ObjectRef[]; warnings: string[] }> {
  const { objects, unsearched } = await findPaused(client, namespace);
  const refsWith = (test: (entry: SwitchRecord) => boolean): ObjectRef[] =>
    objects.filter((each) => [...recordedOn(each).values()].some(test)).map(refOf);
  return {
    refs: refsWith((entry) => isDue(entry, now)),
    waiting: refsWith((entry) => waitsToLand(entry) && !isDue(entry, now)),
    warnings: unsearched.length > 0 ? [`Could not search ${listOf(unsearched, KINDS_NAMED)}.`] : [],
  };
}

/** What `resumeExpired` would lift and revert. */
export async function previewExpired(
  client: ClusterClient,
  namespace?: string,
  now = Date.now(),
): Promise<ResumePreview> {
  const { refs, waiting, warnings } = await findDue(client, namespace, now);
  const plans: PlannedResume[] = [];
  for (const ref of refs) plans.push(await planExpiry(client, ref, now));
  for (const ref of waiting) {
    const plan = planLanding(await readReconciled(client, ref));
    const { landing } = (await reviewSteps(client, [plan], { dryRuns: false })).preview;
    if (landing?.state === 'landed') plans.push(plan);
    warnings.push(...whyPaused(ref, landing));
  }
  const { preview } = await reviewSteps(client, plans);
  return { ...preview, warnings: [...warnings, ...preview.warnings] };
}

/** Resumes anyone's pauses that are due, or whose fix has landed. One that fails does not hold up the others. */
export async function resumeExpired(
  client: ClusterClient,
  namespace?: string,
  now = Date.now(),
  terms: Terms = {},
): Promise<Expired & { failures: string[] }> {
  const all: Expired & { failures: string[] } = {
    resumed: [],
    reverts: { changes: [], recreates: [] },
    warnings: [],
    failures: [],
  };
  const due = await findDue(client, namespace, now).catch((error: unknown) => {
    if (!isFailure(error, 'forbidden', 'unavailable')) throw error;
    all.failures.push(error.message);
  });
  all.warnings.push(...(due?.warnings ?? []));
  const { refs = [], waiting = [] } = due ?? {};
  for (const ref of [...refs, ...waiting]) {
    try {
      const { resumed, reverts, warnings, landing } = refs.includes(ref)
        ? await expireObject(client, ref, now, undefined, terms)
        : await landObject(client, ref, undefined, terms);
      all.resumed.push(...resumed);
      all.reverts.changes.push(...reverts.changes);
      all.reverts.recreates.push(...reverts.recreates);
      all.warnings.push(...warnings, ...whyPaused(ref, landing));
    } catch (error) {
      if (!isFailure(error)) throw error;
      if (error.code === 'not-found') continue;
      const { resumption } = error.details;
      const lines = [
        `${describeRef(ref)}: ${error.message}`,
        ...(resumption ? describeReverts(resumption) : []),
      ];
      all.failures.push(lines.join('\n'));
    }
  }
  return all;
}
