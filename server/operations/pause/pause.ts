import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { PauseRequest, PauseResult } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { gapIn } from '#core/reconcilers/chain.ts';
import { endOf } from '#core/reconcilers/duration.ts';
import { needOf } from '#core/reconcilers/held.ts';
import { type PausePlan, type Pauser, planPause } from '#core/reconcilers/plan-pause.ts';
import type { Need } from '#core/reconcilers/record.ts';
import { chooseSwitch, type Placed, type Scene } from '#core/reconcilers/switches.ts';
import { recordWiperOf, remediesFor } from '#core/reconcilers/threats.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { withWarnings, writePlan } from './pause-write.ts';
import { clientOf, readScene, viewAfter } from '#server/operations/reconcilers/reconcilers.ts';
import { liftSwitches } from './resume.ts';
import { userName } from '#server/cluster/resources/user-name.ts';

const REASON_LIMIT = 500;

type Written = PausePlan & { after: JsonObject };

async function setSwitch(
  client: ClusterClient,
  scene: Scene,
  placed: Placed,
  pauser: Pauser,
  need: Need,
): Promise<Written> {
  const { row, carrier } = placed;
  const wiper = recordWiperOf(scene, carrier);
  const wipes =
    wiper &&
    `${nameOf(wiper.ref)} wipes the record of this pause, unless its preservedFields names the annotation kadastre/pause.`;
  const attempt = (remove?: string): Promise<Written> =>
    writePlan(clientOf(client, placed), carrier, (live) =>
      planPause(live, row, pauser, { ...need, since: pauser.since }, remove),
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
    if (!row.orWithout || !lacksField) throw error;
    if (wipes)
      throw new Failure('invalid', `Pausing removes ${row.orWithout}, which would be lost: ${wipes}`);
    return attempt(row.orWithout);
  }
}

/** Lifts the parents that were paused for a pause that failed. In doubt they stay, as it may need them. */
async function withoutParents(
  client: ClusterClient,
  scene: Scene,
  parents: Placed[],
  since: string,
  error: unknown,
): Promise<unknown> {
  if (parents.length === 0) return error;
  const names = parents.map(({ carrier }) => nameOf(refOf(carrier))).join(', ');
  const stays = withNote(error, `The pause of ${names} stays: pause again to finish, or resume.`);
  if (error instanceof Unconfirmed) return stays;
  const only = (need: Need): boolean => need.since === since;
  const lifts = parents.map(({ row, carrier, context }) => ({ id: row.id, row, carrier, context, only }));
  return liftSwitches(client, scene, lifts).then(
    () => error,
    () => stays,
  );
}

export async function pauseObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: PauseRequest,
): Promise<PauseResult> {
  const reason = request.reason?.trim() || undefined;
  if (reason && reason.length > REASON_LIMIT) {
    throw new Failure('invalid', `The reason is longer than ${REASON_LIMIT} characters.`);
  }
  const now = Date.now();
  const until = request.for === undefined ? undefined : endOf(request.for, now);
  const since = new Date(now).toISOString();
  const scene = await readScene(client, ref);
  const chosen = chooseSwitch(scene, request.switch);
  const gap = gapIn(scene.chain);
  if (gap && request.withParent) throw new Failure('unavailable', gap);
  const parents = request.withParent ? remediesFor(scene, chosen) : [];
  const harm = [chosen, ...parents.map(({ remedy }) => remedy)]
    .flatMap(({ row }) => row.harm ?? [])
    .join(' ');
  if (harm && !request.confirm)
    throw new Failure('invalid', `${harm} Confirm (--yes) to pause all the same.`);

  // A cluster that will not say who we are must not stand in the way of a pause.
  const by = (await userName(clientOf(client, chosen))) ?? 'an unknown user';
  // From the top down, so that nothing is undone in between. A parent has no end: its child's releases it.
  const steps = [
    ...parents.toReversed().map(({ remedy, child }) => ({
      placed: remedy,
      pauser: { by, reason, since },
      need: { ...needOf(child.carrier, undefined), switch: child.row.id },
    })),
    { placed: chosen, pauser: { by, reason, since, until }, need: needOf(scene.object, chosen.against) },
  ];
  const warnings = gap ? [`Whether this pause will hold is unknown. ${gap}`] : [];
  const written: JsonObject[] = [];
  const made: Placed[] = [];
  try {
    for (const { placed, pauser, need } of steps) {
      const plan = await setSwitch(client, scene, placed, pauser, need);
      warnings.push(...plan.warnings);
      written.push(plan.after);
      if (plan.made) made.unshift(placed);
    }
  } catch (error) {
    throw await withoutParents(client, scene, made, since, error);
  }
  const view = viewAfter(client, scene, written);
  const threat = view.switches.find(({ id }) => id === chosen.row.id)?.threat;
  if (threat) warnings.push(threat.message);
  return {
    ...withWarnings(view, warnings),
    made: made.length > 0 ? { switch: chosen.row.id, since } : undefined,
  };
}
