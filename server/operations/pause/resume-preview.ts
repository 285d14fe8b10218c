import type { ObjectRef } from '#core/api/common.ts';
import type { ResumePreview } from '#core/api/pause.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import { withForecasts } from '#core/forecast/forecast.ts';
import { manualChangesOf } from '#core/forecast/manual-changes.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { withServerState } from '#core/object/manifest.ts';
import { planResume } from '#core/pause/plan-resume.ts';
import { RECORD_POINTER, recordedOn } from '#core/pause/record.ts';
import { parentSteps, type ResumeStep, resumeSteps } from '#core/pause/resume-steps.ts';
import { gapIn } from '#core/reconcilers/chain.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { lastAppliedOf } from '#server/operations/reconcilers/forecast.ts';
import { clientOf, readParents, readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { foreseeEffect } from './pause-write.ts';

/** The pauses of one object, as `resumeObject` would lift them. */
export interface Resume {
  ref: ObjectRef;
  switch?: string;
}

/** Simulates these resumes without writing, and forecasts which manual changes would then be reverted. */
export async function reviewResume(client: ClusterClient, resumes: Resume[]): Promise<ResumePreview> {
  const all = await Promise.all(resumes.map((each) => previewResume(client, each.ref, each.switch)));
  return {
    lifts: all.flatMap(({ lifts }) => lifts),
    changes: all.flatMap(({ changes }) => changes),
    caughtUp: all.flatMap(({ caughtUp }) => caughtUp),
    warnings: all.flatMap(({ warnings }) => warnings),
  };
}

export async function previewResume(
  client: ClusterClient,
  ref: ObjectRef,
  id?: string,
): Promise<ResumePreview> {
  const reconciled = await readReconciled(client, ref);
  const { object } = reconciled;
  const copies = new Map<string, JsonObject>();
  const lifts: ResumePreview['lifts'] = [];
  const effects: Promise<string[]>[] = [];
  const gap = gapIn(reconciled.chain);
  const warnings = new Set(gap ? [gap] : []);

  function play(step: ResumeStep): void {
    const live = copies.get(uidOf(step.target)) ?? step.target;
    const plan = planResume(live, step.id, step.definition, step);
    if (!copies.has(uidOf(live)))
      effects.push(
        foreseeEffect(clientOf(client, step), step.target, (now) =>
          planResume(now, step.id, step.definition, step),
        ),
      );
    copies.set(uidOf(live), withServerState(plan.manifest, live));
    for (const warning of plan.warnings) warnings.add(warning);
    if (!plan.ends) return;
    lifts.push({ id: step.id, on: refOf(live) });
    const others =
      recordedOn(live)
        .get(step.id)
        ?.for.filter(({ uid }) => uid !== uidOf(object)) ?? [];
    if (!step.only && others.length > 0) {
      warnings.add(
        `This pause also protects ${others.map(nameOf).join(', ')}, whose manual changes may be reverted.`,
      );
    }
    parentSteps(reconciled, step).forEach(play);
  }
  resumeSteps(reconciled, { switch: id }).forEach(play);
  const sideEffects = (await Promise.all(effects)).flat();

  /** The record is kept for the forecast, as only it knows which of the taken fields the source has. */
  function resumed(live: JsonObject): JsonObject {
    const copy = copies.get(uidOf(live));
    return copy ? withValue(copy, fromPointer(RECORD_POINTER), valueAtPointer(live, RECORD_POINTER)) : live;
  }
  const parents = (await readParents(client, object)).map((parent): Parent =>
    Object.assign(parent, parent.object && { object: resumed(parent.object) }),
  );
  const shape = await shapeOf(client, object);
  const { changes, caughtUp } = manualChangesOf(reconciled, shape);
  const evidence = {
    shape,
    definitions: reconciled.definitions,
    lastApplied: lastAppliedOf(object),
  };
  return {
    lifts,
    changes: withForecasts(resumed(object), parents, changes, evidence).map(
      ({ pointer, path, forecast }, index) => ({
        pointer,
        path,
        manager: changes[index]?.manager ?? '',
        forecast,
      }),
    ),
    caughtUp,
    ...(sideEffects.length > 0 && { sideEffects }),
    warnings: [...warnings],
  };
}
