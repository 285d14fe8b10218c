import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { PauseRequest, Reconciliation, ResumeRequest } from '#core/api/pause.ts';
import type { Entry } from '#core/fields/entries.ts';
import { type JsonObject, stringAt, withValue } from '#core/json/value.ts';
import { PAUSE_MANAGER } from '#core/managers/names.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { nameOf, type Parent } from '#core/reconcilers/chain.ts';
import { needOf } from '#core/reconcilers/held.ts';
import { liftsFor } from '#core/reconcilers/lifts.ts';
import { type Plan, planPause, planResume } from '#core/reconcilers/plan.ts';
import { chooseSwitch, isOn, stopSwitchesOf, switchesFor } from '#core/reconcilers/switches.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/objects.ts';
import { readParents, readReconcilers } from './reconcilers.ts';
import { write } from './write/write.ts';

const REASON_LIMIT = 500;

/** A cluster that will not say who we are must not stand in the way of a pause. */
async function userName(client: ClusterClient): Promise<string> {
  const review = await client
    .request({
      method: 'POST',
      path: ['apis', 'authentication.k8s.io', 'v1', 'selfsubjectreviews'],
      body: { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' },
    })
    .catch((error: unknown) => {
      if (!isFailure(error, 'forbidden', 'not-found')) throw error;
    });
  return stringAt(review?.body, 'status', 'userInfo', 'username') ?? 'an unknown user';
}

/** The switch and its record change in one write, so neither is ever there without the other. */
async function writePlan(
  client: ClusterClient,
  carrier: JsonObject,
  plan: (live: JsonObject) => Plan,
  ownersAfter?: (live: JsonObject) => Entry[],
): Promise<string[]> {
  const { before, warnings } = await write(client, refOf(carrier), {
    manager: PAUSE_MANAGER,
    uid: uidOf(carrier),
    target: (live) => plan(live).manifest,
    approved: 'all',
    ownersAfter,
  });
  return [...plan(before).warnings, ...warnings];
}

/** Asks a reconciler to run now. Nobody is left owning the request, so its own CLI meets no claim of ours. */
async function wake(client: ClusterClient, { tie, ref, object, unread }: Parent): Promise<string[]> {
  if (!tie.wakeAnnotation || unread?.state === 'missing') return [];
  const cannot = (cause: string): string[] => [
    `Resumed, but ${nameOf(ref)} could not be asked to run now, so it acts at its next run. ${cause}`,
  ];
  if (unread) return cannot(unread.message);
  if (stopSwitchesOf(object).some(isOn)) return [];
  const keys = ['metadata', 'annotations', tie.wakeAnnotation];
  const now = new Date().toISOString();
  const request = (live: JsonObject): Plan => ({
    manifest: withValue(manifestOf(live), keys, now),
    warnings: [],
  });
  try {
    return await writePlan(client, object, request, () => []);
  } catch (error) {
    if (!isFailure(error)) throw error;
    return cannot(error.message);
  }
}

const withWarnings = (view: Reconciliation, warnings: string[]): Reconciliation => ({
  ...view,
  warnings: [...new Set([...warnings, ...view.warnings])],
});

export async function pauseObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: PauseRequest,
): Promise<Reconciliation> {
  const reason = request.reason?.trim() || undefined;
  if (reason && reason.length > REASON_LIMIT) {
    throw new Failure('invalid', `The reason is longer than ${REASON_LIMIT} characters.`);
  }
  const [object, by] = await Promise.all([getObject(client, ref), userName(client)]);
  const switches = switchesFor(object, await readParents(client, object));
  const { row, carrier, against } = chooseSwitch(object, switches, request.switch);
  if (row.harm && !request.confirm)
    throw new Failure('invalid', `${row.harm} Confirm to pause all the same.`);

  const pauser = { by, reason, since: new Date().toISOString() };
  const need = needOf(object, against);
  const warnings = await writePlan(client, carrier, (live) => planPause(live, row, pauser, need));
  return withWarnings(await readReconcilers(client, ref), warnings);
}

/** Switches are lifted one by one. If a write fails, the rest stay recorded, and resuming again finishes. */
export async function resumeObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: ResumeRequest,
): Promise<Reconciliation> {
  const object = await getObject(client, ref);
  const lifts = liftsFor(object, await readParents(client, object), request.switch);
  const warnings = lifts.length > 0 ? [] : [`${nameOf(refOf(object))} has no pause to lift.`];
  for (const { id, row, carrier, onlyFor } of lifts) {
    const plan = (live: JsonObject): ReturnType<typeof planResume> => planResume(live, id, row, onlyFor);
    warnings.push(...(await writePlan(client, carrier, plan, (live) => plan(live).owners)));
  }
  // A reconciler notices a change to its own spec, but does not watch the objects that it applies.
  if (lifts.some(({ row }) => row?.kind === 'protect')) {
    const parents = await readParents(client, object);
    warnings.push(...(await Promise.all(parents.map((parent) => wake(client, parent)))).flat());
  }
  return withWarnings(await readReconcilers(client, ref), warnings);
}
