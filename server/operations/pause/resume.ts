import type { ObjectRef } from '#core/api/common.ts';
import type { Consent } from '#core/api/consent.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { ResumeRequest, ResumeResult } from '#core/api/pause.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { type Plan, planPause } from '#core/pause/plan-pause.ts';
import { givenBack, planForget, planResume, type ResumePlan } from '#core/pause/plan-resume.ts';
import { recordedOn } from '#core/pause/record.ts';
import { parentSteps, type ResumeStep, resumeSteps } from '#core/pause/resume-steps.ts';
import { isOn, type ReconciledObject, stopSwitchesOf } from '#core/pause/switches.ts';
import { undoerOf } from '#core/pause/threats.ts';
import { gapIn } from '#core/reconcilers/chain.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import {
  clientOf,
  readParents,
  readReconciled,
  viewAfter,
} from '#server/operations/reconcilers/reconcilers.ts';
import { settleOwnership } from '#server/operations/write/move-ownership.ts';
import { vetBy, withWarnings, writePlan } from './pause-write.ts';
import { updateReplicaSets } from './replica-sets.ts';

/** Asks a reconciler to run now. Nobody is left owning the request, so its own CLI meets no claim of ours. */
async function wake(client: ClusterClient, parent: Parent, consent: Consent): Promise<string[]> {
  const { type, ref, object, unread } = parent;
  if (!type.wakeAnnotation || unread?.state === 'missing') return [];
  const cannot = (cause: string): string[] => [
    `Resumed, but ${nameOf(ref)} could not be asked to run now, so it acts at its next run. ${cause}`,
  ];
  if (unread) return cannot(unread.message);
  if (stopSwitchesOf(object).some(isOn)) return [];
  const keys = ['metadata', 'annotations', type.wakeAnnotation];
  const now = new Date().toISOString();
  const request = (live: JsonObject): Plan => ({
    manifest: withValue(manifestOf(live), keys, now),
    warnings: [],
  });
  try {
    return (
      await writePlan(clientOf(client, parent), object, request, vetBy(consent), { ownersAfter: () => [] })
    ).warnings;
  } catch (error) {
    if (!isFailure(error)) throw error;
    return cannot(error.message);
  }
}

/** Returns the switch to its earlier owners. A refusal is only a warning, or the record could never be removed. */
async function giveBack(client: ClusterClient, target: JsonObject, id: string): Promise<string[]> {
  try {
    await settleOwnership(client, target, PAUSE_MANAGER, (entries, live) => givenBack(entries, live, id), {
      vet({ needsConsent, message }) {
        if (needsConsent) throw new Failure('invalid', `Giving it back takes another write. ${message}`);
      },
    });
    return [];
  } catch (error) {
    if (!isFailure(error, 'invalid')) throw error;
    return [`Resumed, but ${PAUSE_MANAGER} still owns the switch. ${error.message}`];
  }
}

interface Progress {
  ended: ResumeStep[];
  written: JsonObject[];
  warnings: string[];
}

/** If a child that this step releases a parent from has been paused since we saw it running: the plan to hold that parent. */
async function renewedPause(
  client: ClusterClient,
  { object, chain }: ReconciledObject,
  { id, definition, target, only }: ResumeStep,
  written: JsonObject[],
): Promise<((live: JsonObject) => Plan) | undefined> {
  const entry = recordedOn(target).get(id);
  if (!entry || !definition || !only) return undefined;
  for (const dependent of entry.for.filter((each) => each.switch && only(each))) {
    const isChild = (each?: JsonObject): boolean => each !== undefined && uidOf(each) === dependent.uid;
    const isPaused = (child: JsonObject): boolean =>
      [...recordedOn(child)].some(([each, { resuming }]) => each === dependent.switch && !resuming);
    const link = [{ object, context: undefined }, ...chain].find((each) => isChild(each.object));
    const seen = written.findLast(isChild) ?? link?.object;
    if (!link || !seen || isPaused(seen)) continue;
    const { by, reason, since } = entry;
    if (isPaused(await getObject(clientOf(client, link), refOf(seen))))
      return (live) => planPause(live, definition, { by, reason, since }, dependent);
  }
  return undefined;
}

/** The parents that were paused for this step's pause. One may have been added since the chain was read. */
async function parentsToRelease(
  client: ClusterClient,
  reconciled: ReconciledObject,
  step: ResumeStep,
): Promise<ResumeStep[]> {
  const { definition, target } = step;
  const known = parentSteps(reconciled, step);
  if (known.length > 0 || !definition || !undoerOf(reconciled, { definition, target })?.remedy) return known;
  return parentSteps(await readReconciled(client, refOf(reconciled.object)), step);
}

/**
 * A parent is released after its child, so that it never meets a pause that it would undo. No write spans both, so
 * the child is read before the release and after it: a pause that came in between keeps its parent.
 */
async function runSteps(
  client: ClusterClient,
  reconciled: ReconciledObject,
  steps: ResumeStep[],
  consent: Consent,
  done: Progress,
): Promise<void> {
  for (const step of steps) {
    const { id, definition, target } = step;
    const there = clientOf(client, step);
    const writeStep = async (
      plan: (live: JsonObject) => ResumePlan,
      verb?: 'resumed',
    ): Promise<ResumePlan & { after: JsonObject }> => {
      const made = await writePlan(there, target, plan, vetBy(consent), { purpose: { verb } });
      done.written.push(made.after);
      done.warnings.push(...made.warnings);
      if (made.ends && !made.unfinished) done.ended.push(step);
      return made;
    };
    if (await renewedPause(client, reconciled, step, done.written)) continue;
    const { ends, unfinished, after } = await writeStep(
      (live) => planResume(live, id, definition, step),
      'resumed',
    );
    const renewed = await renewedPause(client, reconciled, step, done.written);
    if (renewed) {
      done.written.push((await writePlan(there, target, renewed, vetBy(consent))).after);
      done.ended = done.ended.filter((each) => each !== step);
      continue;
    }
    if (unfinished) done.warnings.push(...(await giveBack(there, after, id)));
    if (ends)
      await runSteps(client, reconciled, await parentsToRelease(client, reconciled, step), consent, done);
    if (unfinished) await writeStep((live) => planForget(live, id));
  }
}

/** Switches are lifted one by one. If a write fails, the rest stay recorded, and resuming again finishes. */
export async function runResume(
  client: ClusterClient,
  reconciled: ReconciledObject,
  steps: ResumeStep[],
  consent: Consent,
): Promise<Progress> {
  const done: Progress = { ended: [], written: [], warnings: [] };
  await runSteps(client, reconciled, steps, consent, done).catch((error: unknown) => {
    throw done.written.length > 0
      ? withNote(error, 'The resume is half done: resume again to finish.')
      : error;
  });
  const own = done.written.findLast((each) => uidOf(each) === uidOf(reconciled.object));
  if (own) done.warnings.push(...(await updateReplicaSets(client, own)));
  // A reconciler notices a change to its own spec, but does not watch the objects that it applies.
  if (done.ended.some(({ definition }) => definition?.kind === 'protect')) {
    const parents = await readParents(client, reconciled.object);
    done.warnings.push(...(await Promise.all(parents.map((parent) => wake(client, parent, consent)))).flat());
  }
  return done;
}

export async function resumeObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: ResumeRequest,
): Promise<Omit<ResumeResult, 'reverts'>> {
  const reconciled = await readReconciled(client, ref);
  const name = nameOf(refOf(reconciled.object));
  const steps = resumeSteps(reconciled, request);
  const gap = gapIn(reconciled.chain);
  if (gap && steps.length === 0) throw new Failure('unavailable', gap);
  const { ended, written, warnings } = await runResume(client, reconciled, steps, request);
  if (gap) warnings.push(`${gap} Any pause of it stays: resume again once it answers.`);
  if (steps.length === 0) warnings.push(`${name} has no pause to lift.`);
  const view = viewAfter(client, reconciled, written);
  const left = view.switches.filter(
    ({ on, pause }) => nameOf(on) === name && pause && pause.state !== 'undone',
  );
  if (left.length > 0 && !request.undo)
    warnings.push(`Still in force on ${name}: ${left.map(({ id }) => id).join(', ')}.`);
  const resumed = ended.map(({ id, target }) => ({ id, on: refOf(target) }));
  return { ...withWarnings(view, warnings), resumed };
}
