import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { FreezePlan, FreezeRequest } from '#core/api/freeze.ts';
import { dependentFor, freezeOf, type Hold, holdsOn, isFreezeOf } from '#core/freeze/holds.ts';
import { planFreeze, type PlannedPause } from '#core/freeze/plan.ts';
import { namespacesReached } from '#core/freeze/words.ts';
import { endOf } from '#core/pause/duration.ts';
import { isDue, recordedOn } from '#core/pause/record.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { assertNamespace } from '#server/cluster/resources/scan.ts';
import { userName } from '#server/cluster/resources/user-name.ts';
import { noteDeadline } from '#server/operations/deadlines.ts';
import { digestOf } from '#server/operations/digest.ts';
import { vetBy } from '#server/operations/pause/pause-write.ts';
import { assertSet, reasonOf, setSwitch } from '#server/operations/pause/pause.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';
import { stallsOf } from '#server/operations/reconcilers/stalls.ts';
import { findHolds, findReconcilers } from './find.ts';

const NOTHING_TO_HOLD =
  'All that can be paused is stopped already, and not by Kadastre. So no freeze is stored, and there is none to thaw.';

/** A yes covers which reconcilers stop and where that is felt. Counts may move, and a step may be done by now. */
function fingerprintOf(pauses: PlannedPause[]): string {
  const facts = pauses.map(({ step }) => [
    step.on,
    step.switch,
    step.elsewhere?.map((each) => each.namespace),
  ]);
  return digestOf(facts);
}

function assertAgreed({ steps, fingerprint }: FreezePlan, { approved, confirm }: FreezeRequest): void {
  if (approved !== undefined && approved !== fingerprint)
    throw new Failure(
      'stale',
      'The plan has changed since it was shown, so nothing was paused. Look at it again.',
    );
  const reached = namespacesReached(steps);
  if (reached.length > 0 && approved === undefined && !confirm)
    throw new Failure(
      'invalid',
      `This also stops reconcilers of ${listOf(reached)}. Nothing was paused, as that was not confirmed.`,
      { confirmable: true },
    );
}

/**
 * Pauses one reconciler after another. One that refuses does not hold up the rest, and its step has the `error`.
 * Each record says how many there are, so a freeze that broke off shows as such, and a second run finishes it.
 */
export async function freezeNamespace(
  client: ClusterClient,
  namespace: string,
  request: FreezeRequest,
): Promise<FreezePlan> {
  const now = Date.now();
  const reason = reasonOf(request);
  const end = request.for === undefined ? undefined : endOf(request.for, now);
  await assertNamespace(client, namespace);
  const [{ found, unread }, { holds }] = await Promise.all([
    findReconcilers(client, namespace),
    findHolds(client, namespace),
  ]);
  const { pauses, unpausable } = planFreeze(found, namespace, knownSwitches(client));
  const lookup = remembering(lookupIn(client));
  for (const { step, option } of pauses) {
    const stalls = await stallsOf(option, lookup);
    if (stalls) step.effect += ` ${stalls.sentence}`;
  }
  const writes = pauses.filter((pause) => pause.writes);
  const earlier = freezeOf(holds);
  const plan: FreezePlan = {
    freeze: earlier,
    steps: pauses.map(({ step }) => step),
    unpausable,
    unread,
    warnings: pauses.length > 0 && writes.length === 0 ? [NOTHING_TO_HOLD] : [],
    fingerprint: fingerprintOf(pauses),
  };
  if (request.dryRun) return plan;
  assertAgreed(plan, request);

  const [by, since] = [(await userName(client)) ?? 'an unknown user', new Date(now).toISOString()];
  const terms = { by: earlier?.by ?? by, since: earlier?.since ?? since, reason: reason ?? earlier?.reason };
  const until = end === undefined && earlier && !isDue(earlier, now) ? earlier.until : end;
  const made: Hold[] = [];
  for (const [index, { option, reconciled, step }] of writes.entries()) {
    const dependent = dependentFor(namespace, { ...terms, step: index + 1, steps: writes.length });
    // A pause that is joined keeps its own reason.
    const joins = recordedOn(option.target)
      .get(step.switch)
      ?.for.some((each) => !isFreezeOf(namespace, each));
    const pauser = { by, since, until: until ?? null, reason: joins ? undefined : terms.reason };
    try {
      const { after, warnings } = await setSwitch(
        client,
        reconciled,
        option,
        pauser,
        dependent,
        vetBy(request),
      );
      await assertSet(client, option, after, vetBy(request));
      const held = holdsOn(after, namespace).filter(({ inForce }) => inForce);
      if (held.length === 0) throw new Failure('conflict', 'Another tool paused it in the meantime.');
      made.push(...held);
      plan.warnings.push(...warnings);
      noteDeadline(client, step.on, step.switch, { until: recordedOn(after).get(step.switch)?.until });
      step.state = 'frozen';
    } catch (error) {
      if (!isFailure(error)) throw error;
      if (error.details.sideEffects)
        throw made.length > 0
          ? withNote(error, 'The freeze is half done: freeze again to finish, or thaw.')
          : error;
      step.error = error.message;
    }
  }
  return { ...plan, freeze: freezeOf(made) ?? earlier };
}
