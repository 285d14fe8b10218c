import type { ObjectRef } from '#core/api/common.ts';
import type { ResumePreview } from '#core/api/pause.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { withServerState } from '#core/object/manifest.ts';
import { gapIn, type Parent } from '#core/reconcilers/chain.ts';
import { withForecasts } from '#core/reconcilers/forecast/forecast.ts';
import { type Lift, liftsAfter, liftsFor } from '#core/reconcilers/lifts.ts';
import { manualChangesOf } from '#core/reconcilers/manual-changes.ts';
import { planResume } from '#core/reconcilers/plan-resume.ts';
import { valueAtPointer } from '#core/reconcilers/pointers.ts';
import { RECORD_POINTER, recordedOn } from '#core/reconcilers/record.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { lastAppliedOf } from '#server/operations/reconcilers/forecast.ts';
import { readParents, readScene } from '#server/operations/reconcilers/reconcilers.ts';

/** Plays the resume on copies, and forecasts the object's manual changes in what is left. */
export async function previewResume(
  client: ClusterClient,
  ref: ObjectRef,
  id?: string,
): Promise<ResumePreview> {
  const scene = await readScene(client, ref);
  const { object } = scene;
  const copies = new Map<string, JsonObject>();
  const lifts: ResumePreview['lifts'] = [];
  const gap = gapIn(scene.chain);
  const warnings = new Set(gap ? [gap] : []);

  function play(lift: Lift): void {
    const live = copies.get(uidOf(lift.carrier)) ?? lift.carrier;
    const plan = planResume(live, lift.id, lift.row, lift);
    copies.set(uidOf(live), withServerState(plan.manifest, live));
    for (const warning of plan.warnings) warnings.add(warning);
    if (!plan.ends) return;
    lifts.push({ id: lift.id, on: refOf(live) });
    const others =
      recordedOn(live)
        .get(lift.id)
        ?.for.filter(({ uid }) => uid !== uidOf(object)) ?? [];
    if (!lift.only && others.length > 0) {
      warnings.add(
        `This pause also protects ${others.map(nameOf).join(', ')}, whose manual changes may be reverted.`,
      );
    }
    liftsAfter(scene, lift).forEach(play);
  }
  liftsFor(scene, { switch: id }).forEach(play);

  /** The record is kept for the forecast, as only it knows which of the taken fields the source has. */
  function resumed(live: JsonObject): JsonObject {
    const copy = copies.get(uidOf(live));
    return copy ? withValue(copy, fromPointer(RECORD_POINTER), valueAtPointer(live, RECORD_POINTER)) : live;
  }
  const parents = (await readParents(client, object)).map((parent): Parent =>
    Object.assign(parent, parent.object && { object: resumed(parent.object) }),
  );
  const shape = await shapeOf(client, object);
  const { changes, caughtUp } = manualChangesOf(scene, shape);
  const evidence = { shape, table: scene.table, lastApplied: lastAppliedOf(object) };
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
    warnings: [...warnings],
  };
}
