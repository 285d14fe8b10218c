import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { Reconciliation, ResumeRequest } from '#core/api/pause.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { PAUSE_MANAGER } from '#core/managers/names.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { gapIn, type Parent } from '#core/reconcilers/chain.ts';
import { type Lift, liftsAfter, liftsFor } from '#core/reconcilers/lifts.ts';
import type { Plan } from '#core/reconcilers/plan-pause.ts';
import { givenBack, planForget, planResume, type ResumePlan } from '#core/reconcilers/plan-resume.ts';
import { isOn, type Scene, stopSwitchesOf } from '#core/reconcilers/switches.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { withWarnings, writePlan } from './pause-write.ts';
import { clientOf, readParents, readScene, viewAfter } from '#server/operations/reconcilers/reconcilers.ts';
import { settleOwnership } from '#server/operations/write/move-ownership.ts';

/** Asks a reconciler to run now. Nobody is left owning the request, so its own CLI meets no claim of ours. */
async function wake(client: ClusterClient, parent: Parent): Promise<string[]> {
  const { tie, ref, object, unread } = parent;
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
    return (await writePlan(clientOf(client, parent), object, request, () => [])).warnings;
  } catch (error) {
    if (!isFailure(error)) throw error;
    return cannot(error.message);
  }
}

/** A refusal would be the same next time, and must not keep the record for ever. */
async function giveBack(client: ClusterClient, carrier: JsonObject, id: string): Promise<string[]> {
  try {
    await settleOwnership(client, carrier, PAUSE_MANAGER, (entries, live) => givenBack(entries, live, id));
    return [];
  } catch (error) {
    if (!isFailure(error, 'invalid')) throw error;
    return [`Resumed, but ${PAUSE_MANAGER} still owns the switch. ${error.message}`];
  }
}

interface Lifted {
  ended: Lift[];
  written: JsonObject[];
  warnings: string[];
}

/** A parent is released after its child, so that it never meets a pause that it would undo. */
async function liftEach(client: ClusterClient, scene: Scene, lifts: Lift[], done: Lifted): Promise<void> {
  for (const lift of lifts) {
    const { id, row, carrier } = lift;
    const there = clientOf(client, lift);
    const step = async (
      plan: (live: JsonObject) => ResumePlan,
    ): Promise<ResumePlan & { after: JsonObject }> => {
      const made = await writePlan(there, carrier, plan);
      done.written.push(made.after);
      done.warnings.push(...made.warnings);
      if (made.ends && !made.unfinished) done.ended.push(lift);
      return made;
    };
    const { ends, unfinished, after } = await step((live) => planResume(live, id, row, lift));
    if (unfinished) done.warnings.push(...(await giveBack(there, after, id)));
    if (ends) await liftEach(client, scene, liftsAfter(scene, lift), done);
    if (unfinished) await step((live) => planForget(live, id));
  }
}

/** Switches are lifted one by one. If a write fails, the rest stay recorded, and resuming again finishes. */
export async function liftSwitches(client: ClusterClient, scene: Scene, lifts: Lift[]): Promise<Lifted> {
  const done: Lifted = { ended: [], written: [], warnings: [] };
  await liftEach(client, scene, lifts, done).catch((error: unknown) => {
    throw done.written.length > 0
      ? withNote(error, 'The resume is half done: resume again to finish.')
      : error;
  });
  // A reconciler notices a change to its own spec, but does not watch the objects that it applies.
  if (done.ended.some(({ row }) => row?.kind === 'protect')) {
    const parents = await readParents(client, scene.object);
    done.warnings.push(...(await Promise.all(parents.map((parent) => wake(client, parent)))).flat());
  }
  return done;
}

export async function resumeObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: ResumeRequest,
): Promise<Reconciliation> {
  const scene = await readScene(client, ref);
  const name = nameOf(refOf(scene.object));
  const lifts = liftsFor(scene, request);
  const gap = gapIn(scene.chain);
  if (gap && lifts.length === 0) throw new Failure('unavailable', gap);
  const { written, warnings } = await liftSwitches(client, scene, lifts);
  if (gap) warnings.push(`${gap} Any pause of it stays: resume again once it answers.`);
  if (lifts.length === 0) warnings.push(`${name} has no pause to lift.`);
  const view = viewAfter(client, scene, written);
  const left = view.switches.filter(
    ({ on, pause }) => nameOf(on) === name && pause && pause.state !== 'undone',
  );
  if (left.length > 0 && !request.undo)
    warnings.push(`Still in force on ${name}: ${left.map(({ id }) => id).join(', ')}.`);
  return withWarnings(view, warnings);
}
