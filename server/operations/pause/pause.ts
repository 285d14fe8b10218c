import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { PauseRequest, PauseResult } from '#core/api/pause.ts';
import { covers, setOf } from '#core/fields/field-set.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { dependentOf } from '#core/pause/dependents.ts';
import { endOf } from '#core/pause/duration.ts';
import { type PausePlan, type Pauser, planPause } from '#core/pause/plan-pause.ts';
import { type Dependent, recordedOn, withRecord } from '#core/pause/record.ts';
import { canTakeOver, takenOver } from '#core/pause/take-over.ts';
import {
  chooseSwitch,
  isByNameOnly,
  isOn,
  type PauseOption,
  pauseOptions,
  type ReconciledObject,
} from '#core/pause/switches.ts';
import { recordWipeWarning, remediesFor } from '#core/pause/threats.ts';
import { gapIn } from '#core/reconcilers/chain.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { userName } from '#server/cluster/resources/user-name.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { clientOf, readReconciled, viewAfter } from '#server/operations/reconcilers/reconcilers.ts';
import { stallsOf } from '#server/operations/reconcilers/stalls.ts';
import { settleOwnership } from '#server/operations/write/move-ownership.ts';
import { awaitingOf } from './landing.ts';
import { type Vet, vetBy, withWarnings, writePlan } from './pause-write.ts';
import { updateReplicaSets } from './replica-sets.ts';
import { runResume } from './resume.ts';

const REASON_LIMIT = 500;
/** How often a pause of several switches is set again while others keep lifting them. */
const MAX_PASSES = 4;

type Written = PausePlan & { after: JsonObject };

export function reasonOf(request: Pick<PauseRequest, 'reason'>): string | undefined {
  const reason = request.reason?.trim() || undefined;
  if (reason && reason.length > REASON_LIMIT) {
    throw new Failure('invalid', `The reason is longer than ${REASON_LIMIT} characters.`);
  }
  return reason;
}

export async function setSwitch(
  client: ClusterClient,
  reconciled: ReconciledObject,
  option: PauseOption,
  pauser: Pauser,
  dependent: Dependent,
  vet: Vet,
): Promise<Written> {
  const { definition, target } = option;
  const wipes = recordWipeWarning(reconciled, target);
  const attempt = (remove?: string): Promise<Written> =>
    writePlan(
      clientOf(client, option),
      target,
      (live) => planPause(live, definition, pauser, { ...dependent, since: pauser.since }, remove),
      vet,
      { purpose: { verb: 'paused', reason: pauser.reason } },
    );
  try {
    const plan = await attempt();
    return wipes
      ? { ...plan, warnings: [...plan.warnings, `${wipes} Without it, a pause has no end.`] }
      : plan;
  } catch (error) {
    // Writes are strict, so a CRD from before the field refuses it in the preview.
    const lacksField =
      isFailure(error) && error.details.problems?.some(({ message }) => message.includes('is not a field'));
    if (!definition.orWithout || !lacksField) throw error;
    if (wipes)
      throw new Failure('invalid', `Pausing removes ${definition.orWithout}, which would be lost: ${wipes}`);
    return attempt(definition.orWithout);
  }
}

/** A write can succeed with its switch taken out. A record of that would claim a pause that never was. */
export async function assertSet(
  client: ClusterClient,
  option: PauseOption,
  after: JsonObject,
  vet: Vet,
): Promise<void> {
  const { definition, target } = option;
  if (isOn({ definition, target: after })) return;
  const earlier = recordedOn(target).get(definition.id);
  await writePlan(
    clientOf(client, option),
    target,
    (live) => ({ manifest: withRecord(manifestOf(live), live, definition.id, earlier), warnings: [] }),
    vet,
  );
  throw new Failure(
    'invalid',
    `${nameOf(refOf(target))} is not paused: the cluster accepted the write, but an admission webhook or policy undid the switch. Try another switch.`,
  );
}

async function takeOver(client: ClusterClient, option: PauseOption, vet: Vet): Promise<void> {
  const { definition, target } = option;
  if (!isOn(option)) return;
  if (!canTakeOver(option)) {
    throw new Failure(
      'invalid',
      `The pause of ${nameOf(refOf(target))} comes from its source, so it cannot be taken over. Change it there.`,
    );
  }
  await settleOwnership(
    clientOf(client, option),
    target,
    PAUSE_MANAGER,
    (entries, live) => takenOver(entries, live, definition),
    { vet: (effect) => vet(effect, target) },
  );
}

/** Resumes the parents that were paused for a pause that failed. If it may have landed after all, they stay paused. */
async function withoutParents(
  client: ClusterClient,
  reconciled: ReconciledObject,
  parents: PauseOption[],
  since: string,
  error: unknown,
): Promise<unknown> {
  if (parents.length === 0) return error;
  const names = parents.map(({ target }) => nameOf(refOf(target))).join(', ');
  const stays = withNote(error, `The pause of ${names} stays: pause again to finish, or resume.`);
  if (error instanceof Unconfirmed) return stays;
  const only = (dependent: Dependent): boolean => dependent.since === since;
  const steps = parents.map(({ definition, target, context }) => ({
    id: definition.id,
    definition,
    target,
    context,
    only,
  }));
  return runResume(client, reconciled, steps, { confirm: true }).then(
    () => error,
    () => stays,
  );
}

/** A fix waits under the pause that protects it already, which need not be the narrowest. */
function switchAwaiting(
  reconciled: ReconciledObject,
  { untilLanded, proposal }: PauseRequest,
): string | undefined {
  if (untilLanded === undefined && !proposal) return undefined;
  const inForce = pauseOptions(reconciled).filter(
    (option) => isOn(option) && recordedOn(option.target).has(option.definition.id),
  );
  return (inForce.find(({ against }) => against) ?? inForce.find((option) => !isByNameOnly(option)))
    ?.definition.id;
}

/** The edit that a pause is made for. */
interface Edit {
  id: string;
  /** The fields of the object that the user has agreed to change. */
  reviewed: FieldPath[];
}

export async function pauseObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: PauseRequest,
  edit?: Edit,
): Promise<PauseResult> {
  const reason = reasonOf(request);
  const now = Date.now();
  const until = request.for === undefined ? undefined : endOf(request.for, now);
  const since = new Date(now).toISOString();
  const reconciled = await readReconciled(client, ref);
  const chosen = chooseSwitch(reconciled, request.switch ?? switchAwaiting(reconciled, request));
  const gap = gapIn(reconciled.chain);
  if (gap && request.withParent) throw new Failure('unavailable', gap);
  const parents = request.withParent ? remediesFor(reconciled, chosen) : [];
  const harm = [chosen, ...parents.map(({ remedy }) => remedy)]
    .flatMap(({ definition }) => definition.harm ?? [])
    .join(' ');
  if (harm && !request.confirm)
    throw new Failure('invalid', `${harm} Nothing was paused, as that was not confirmed.`, {
      confirmable: true,
    });

  // A cluster that will not say who we are must not stand in the way of a pause.
  const by = (await userName(clientOf(client, chosen))) ?? 'an unknown user';
  const awaiting = await awaitingOf(client, reconciled, chosen, request, by);
  // From the top down, so that nothing is undone in between. A parent gets no end: it resumes with its child.
  const steps = [
    ...parents.toReversed().map(({ remedy, child }) => ({
      option: remedy,
      pauser: { by, reason, since },
      dependent: { ...dependentOf(child.target, undefined), switch: child.definition.id },
    })),
    {
      option: chosen,
      pauser: { by, reason, since, until, awaiting },
      dependent: dependentOf(reconciled.object, chosen.against),
    },
  ];
  const warnings = gap ? [`Whether this pause will hold is unknown. ${gap}`] : [];
  const written: JsonObject[] = [];
  const made: PauseOption[] = [];
  const vet: Vet = (effect, live) => {
    const isReviewed =
      uidOf(live) === uidOf(reconciled.object) &&
      effect.paths.every((path) => covers(setOf(edit?.reviewed ?? []), path));
    if (!isReviewed) vetBy(request)(effect, live);
  };
  try {
    if (request.takeOver) await takeOver(client, chosen, vet);
    // A resume may release a parent before its child is written. So the last pass is one that finds all in place.
    for (let pass = 1; ; pass++) {
      let isSettled = true;
      for (const { option, pauser, dependent } of steps) {
        const plan = await setSwitch(
          client,
          reconciled,
          option,
          pauser,
          { ...dependent, edits: edit && [edit.id] },
          vet,
        );
        await assertSet(client, option, plan.after, vet);
        if (pass === 1) warnings.push(...plan.warnings);
        written.push(plan.after);
        if (plan.made && !made.includes(option)) made.unshift(option);
        if (plan.made) isSettled = false;
      }
      if (isSettled || parents.length === 0) break;
      if (pass === MAX_PASSES)
        throw new Failure('conflict', 'Something keeps lifting this pause while it is being made.');
    }
  } catch (error) {
    throw await withoutParents(client, reconciled, made, since, error);
  }
  const own = written.findLast((each) => uidOf(each) === uidOf(reconciled.object));
  if (own) warnings.push(...(await updateReplicaSets(client, own)));
  for (const option of made) {
    const stalls = await stallsOf(option, lookupIn(client));
    if (stalls?.count) warnings.push(stalls.sentence);
  }
  const view = viewAfter(client, reconciled, written);
  const threat = view.switches.find(({ id }) => id === chosen.definition.id)?.threat;
  if (threat) warnings.push(threat.message);
  return {
    ...withWarnings(view, warnings),
    made: made.length > 0 ? { switch: chosen.definition.id, since } : undefined,
  };
}
