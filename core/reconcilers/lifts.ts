import type { Receipt, ResumeRequest } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import type { Limits } from './plan-resume.ts';
import { type Need, recordedOn } from './record.ts';
import type { Switch } from './switch-row.ts';
import {
  chooseSwitch,
  fieldsInForce,
  isByNameOnly,
  isOn,
  type Placed,
  type Scene,
  switchesFor,
} from './switches.ts';

/** One switch that a resume has to write. */
export interface Lift extends Limits {
  id: string;
  carrier: JsonObject;
  context?: string;
  row?: Switch;
}

const liftOf = ({ row, carrier, context }: Placed): Lift => ({ id: row.id, row, carrier, context });

const isRecorded = ({ row, carrier }: Placed): boolean => recordedOn(carrier).has(row.id);

/** A pause that consists of an absence, and has no record, leaves nothing to put back. */
export const isLiftable = (placed: Placed): boolean =>
  isRecorded(placed) || fieldsInForce(placed.row, placed.carrier).length > 0;

/** What is recorded on the carrier, whether or not it is still offered: a tie can be lost during a pause. */
export const recordedLifts = ({ table }: Scene, carrier: JsonObject, context?: string): Lift[] =>
  [...recordedOn(carrier).keys()].map((id) => ({
    id,
    carrier,
    context,
    row: table.find((row) => row.id === id),
  }));

const hasNeed = ({ id, carrier }: Lift, test: (need: Need) => boolean): boolean =>
  recordedOn(carrier).get(id)?.for.some(test) ?? false;

/** Releases these needs from the reconcilers that record them, nearest first. */
function releasesOf(scene: Scene, only: (need: Need) => boolean): Lift[] {
  return scene.chain
    .flatMap(({ object, context }) =>
      object && uidOf(object) !== uidOf(scene.object) ? recordedLifts(scene, object, context) : [],
    )
    .filter((lift) => hasNeed(lift, only))
    .map((lift) => Object.assign(lift, { only }));
}

/** What was paused only so that this pause would hold. */
export const liftsAfter = (scene: Scene, { id, carrier }: Lift): Lift[] =>
  releasesOf(scene, (need) => need.uid === uidOf(carrier) && need.switch === id);

/** Parents that were paused for a pause that is not there: one that broke off, or whose resume did. */
function abandoned(scene: Scene): Lift[] {
  const members = [scene.object, ...scene.chain.flatMap(({ object }) => (object ? [object] : []))];
  return releasesOf(scene, (need) => {
    const carrier = members.find((member) => uidOf(member) === need.uid);
    const row = scene.table.find(({ id }) => id === need.switch);
    return !!carrier && !!row && !isRecorded({ row, carrier }) && !isOn({ row, carrier });
  });
}

/** What one request made: the object's need or, if that was older, the parent's that was added to it. */
function undoing(scene: Scene, { switch: id, since }: Receipt): Lift[] {
  const only = (need: Need): boolean =>
    need.since === since && need.uid === uidOf(scene.object) && !need.switch;
  const own = recordedLifts(scene, scene.object).filter((lift) => hasNeed(lift, only));
  const made = [...own.map((lift) => Object.assign(lift, { only })), ...releasesOf(scene, only)].filter(
    (lift) => lift.id === id,
  );
  return made.length > 0 ? made : releasesOf(scene, (need) => need.since === since && need.switch === id);
}

/**
 * A named switch is lifted whoever needs it. With no name, all of the object's own are, and
 * a reconciler is released only if it was paused for this object.
 */
function asked(scene: Scene, id: string | undefined): Lift[] {
  const uid = uidOf(scene.object);
  const recorded = recordedLifts(scene, scene.object);
  if (id !== undefined) {
    const named = recorded.filter((lift) => lift.id === id);
    return named.length > 0 ? named : [chooseSwitch(scene, id)].filter(isLiftable).map(liftOf);
  }
  const foreign = switchesFor(scene).filter(
    (placed) => uidOf(placed.carrier) === uid && !isRecorded(placed) && isLiftable(placed),
  );
  const lifts = [
    ...recorded,
    ...foreign.filter((placed) => !isByNameOnly(placed)).map(liftOf),
    ...releasesOf(scene, (need) => need.uid === uid),
  ];
  // Ending a protection must not also start a rollout that someone else is holding.
  return lifts.length > 0 ? lifts : foreign.map(liftOf);
}

export function liftsFor(scene: Scene, { switch: id, undo }: ResumeRequest): Lift[] {
  return undo ? undoing(scene, undo) : [...asked(scene, id), ...abandoned(scene)];
}
