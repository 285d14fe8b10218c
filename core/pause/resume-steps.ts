import type { Receipt, ResumeRequest } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import type { Limits } from './plan-resume.ts';
import { type Dependent, recordedOn } from './record.ts';
import { wasRolledBack } from './rollback.ts';
import {
  chooseSwitch,
  fieldsInForce,
  isByNameOnly,
  isOn,
  type PauseOption,
  pauseOptions,
  type ReconciledObject,
} from './switches.ts';

/** One switch that a resume has to write. */
export interface ResumeStep extends Limits {
  id: string;
  target: JsonObject;
  context?: string;
  definition?: Switch;
}

const stepFor = ({ definition, target, context }: PauseOption): ResumeStep => ({
  id: definition.id,
  definition,
  target,
  context,
});

const isRecorded = ({ definition, target }: PauseOption): boolean => recordedOn(target).has(definition.id);

/** False if there is nothing to put back, as for an Argo CD Application that never had `automated`. */
export const isResumable = (option: PauseOption): boolean =>
  isRecorded(option) || wasRolledBack(option) || fieldsInForce(option.definition, option.target).length > 0;

/** A step for every recorded switch, even one no longer offered: labels can change during a pause. */
export const recordedSteps = (
  { definitions }: ReconciledObject,
  target: JsonObject,
  context?: string,
): ResumeStep[] =>
  [...recordedOn(target).keys()].map((id) => ({
    id,
    target,
    context,
    definition: definitions.find((definition) => definition.id === id),
  }));

const hasDependent = ({ id, target }: ResumeStep, test: (dependent: Dependent) => boolean): boolean =>
  recordedOn(target).get(id)?.for.some(test) ?? false;

/** Takes the matching dependents off the pauses of the object's reconcilers, nearest first. */
function releasesOf(reconciled: ReconciledObject, only: (dependent: Dependent) => boolean): ResumeStep[] {
  return reconciled.chain
    .flatMap(({ object, context }) =>
      object && uidOf(object) !== uidOf(reconciled.object) ? recordedSteps(reconciled, object, context) : [],
    )
    .filter((step) => hasDependent(step, only))
    .map((step) => Object.assign(step, { only }));
}

/** Releases the parents that were paused so that they would not undo this step's pause. */
export const parentSteps = (reconciled: ReconciledObject, { id, target }: ResumeStep): ResumeStep[] =>
  releasesOf(reconciled, (dependent) => dependent.uid === uidOf(target) && dependent.switch === id);

/** Releases parents left paused for a running child, after a pause or a resume broke off halfway. */
function abandoned(reconciled: ReconciledObject): ResumeStep[] {
  const members = [reconciled.object, ...reconciled.chain.flatMap(({ object }) => (object ? [object] : []))];
  return releasesOf(reconciled, (dependent) => {
    const target = members.find((member) => uidOf(member) === dependent.uid);
    const definition = reconciled.definitions.find(({ id }) => id === dependent.switch);
    return !!target && !!definition && !isRecorded({ definition, target }) && !isOn({ definition, target });
  });
}

/** The switches with a matching dependent, on the object and then on its reconcilers. */
function stepsWith(reconciled: ReconciledObject, only: (dependent: Dependent) => boolean): ResumeStep[] {
  const own = recordedSteps(reconciled, reconciled.object).filter((step) => hasDependent(step, only));
  return [...own.map((step) => Object.assign(step, { only })), ...releasesOf(reconciled, only)];
}

/** Takes a failed edit off the pauses that were made for it. */
export const withdrawalSteps = (reconciled: ReconciledObject, edit: string): ResumeStep[] =>
  stepsWith(reconciled, ({ edits = [] }) => edits.includes(edit)).map((step) =>
    Object.assign(step, { edit }),
  );

/**
 * Takes back the pause request that this receipt is for, and nothing older. If the object was paused
 * already and the request only added its parents, those are released.
 */
function undoing(reconciled: ReconciledObject, { switch: id, since }: Receipt): ResumeStep[] {
  const only = (dependent: Dependent): boolean =>
    dependent.since === since && dependent.uid === uidOf(reconciled.object) && !dependent.switch;
  const made = stepsWith(reconciled, only).filter((step) => step.id === id);
  return made.length > 0
    ? made
    : releasesOf(reconciled, (dependent) => dependent.since === since && dependent.switch === id);
}

/**
 * A named switch is lifted whoever depends on it. With no name, all of the object's own are, and
 * a reconciler is released only if it was paused for this object.
 */
function asked(reconciled: ReconciledObject, id: string | undefined): ResumeStep[] {
  const uid = uidOf(reconciled.object);
  const recorded = recordedSteps(reconciled, reconciled.object);
  if (id !== undefined) {
    const named = recorded.filter((step) => step.id === id);
    return named.length > 0 ? named : [chooseSwitch(reconciled, id)].filter(isResumable).map(stepFor);
  }
  const foreign = pauseOptions(reconciled).filter(
    (option) => uidOf(option.target) === uid && !isRecorded(option) && isResumable(option),
  );
  const steps = [
    ...recorded,
    ...foreign.filter((option) => !isByNameOnly(option)).map(stepFor),
    ...releasesOf(reconciled, (dependent) => dependent.uid === uid),
  ];
  // Ending a protection must not also start a rollout that someone else is holding.
  return steps.length > 0 ? steps : foreign.map(stepFor);
}

export function resumeSteps(reconciled: ReconciledObject, { switch: id, undo }: ResumeRequest): ResumeStep[] {
  return undo ? undoing(reconciled, undo) : [...asked(reconciled, id), ...abandoned(reconciled)];
}
