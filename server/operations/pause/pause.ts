import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { PauseRequest, PauseResult } from '#core/api/pause.ts';
import { covers, setOf } from '#core/fields/field-set.ts';
import type { FieldPath } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { dependentOf } from '#core/pause/dependents.ts';
import { endOf } from '#core/pause/duration.ts';
import { type PausePlan, type Pauser, planPause } from '#core/pause/plan-pause.ts';
import type { Dependent } from '#core/pause/record.ts';
import { chooseSwitch, type PauseOption, type ReconciledObject } from '#core/pause/switches.ts';
import { recordWipeWarning, remediesFor } from '#core/pause/threats.ts';
import { gapIn } from '#core/reconcilers/chain.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { userName } from '#server/cluster/resources/user-name.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { clientOf, readReconciled, viewAfter } from '#server/operations/reconcilers/reconcilers.ts';
import { type Vet, vetBy, withWarnings, writePlan } from './pause-write.ts';
import { runResume } from './resume.ts';

const REASON_LIMIT = 500;

type Written = PausePlan & { after: JsonObject };

async function setSwitch(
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

/** `reviewed` are fields of the object that the user has agreed to change, in the edit that this pause is for. */
export async function pauseObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: PauseRequest,
  reviewed: FieldPath[] = [],
): Promise<PauseResult> {
  const reason = request.reason?.trim() || undefined;
  if (reason && reason.length > REASON_LIMIT) {
    throw new Failure('invalid', `The reason is longer than ${REASON_LIMIT} characters.`);
  }
  const now = Date.now();
  const until = request.for === undefined ? undefined : endOf(request.for, now);
  const since = new Date(now).toISOString();
  const reconciled = await readReconciled(client, ref);
  const chosen = chooseSwitch(reconciled, request.switch);
  const gap = gapIn(reconciled.chain);
  if (gap && request.withParent) throw new Failure('unavailable', gap);
  const parents = request.withParent ? remediesFor(reconciled, chosen) : [];
  const harm = [chosen, ...parents.map(({ remedy }) => remedy)]
    .flatMap(({ definition }) => definition.harm ?? [])
    .join(' ');
  if (harm && !request.confirm)
    throw new Failure('invalid', `${harm} Confirm (--yes) to pause all the same.`);

  // A cluster that will not say who we are must not stand in the way of a pause.
  const by = (await userName(clientOf(client, chosen))) ?? 'an unknown user';
  // From the top down, so that nothing is undone in between. A parent gets no end: it resumes with its child.
  const steps = [
    ...parents.toReversed().map(({ remedy, child }) => ({
      option: remedy,
      pauser: { by, reason, since },
      dependent: { ...dependentOf(child.target, undefined), switch: child.definition.id },
    })),
    {
      option: chosen,
      pauser: { by, reason, since, until },
      dependent: dependentOf(reconciled.object, chosen.against),
    },
  ];
  const warnings = gap ? [`Whether this pause will hold is unknown. ${gap}`] : [];
  const written: JsonObject[] = [];
  const made: PauseOption[] = [];
  const vet: Vet = (effect, live) => {
    const isReviewed =
      uidOf(live) === uidOf(reconciled.object) && effect.paths.every((path) => covers(setOf(reviewed), path));
    if (!isReviewed) vetBy(request)(effect, live);
  };
  try {
    for (const { option, pauser, dependent } of steps) {
      const plan = await setSwitch(client, reconciled, option, pauser, dependent, vet);
      warnings.push(...plan.warnings);
      written.push(plan.after);
      if (plan.made) made.unshift(option);
    }
  } catch (error) {
    throw await withoutParents(client, reconciled, made, since, error);
  }
  const view = viewAfter(client, reconciled, written);
  const threat = view.switches.find(({ id }) => id === chosen.definition.id)?.threat;
  if (threat) warnings.push(threat.message);
  return {
    ...withWarnings(view, warnings),
    made: made.length > 0 ? { switch: chosen.definition.id, since } : undefined,
  };
}
