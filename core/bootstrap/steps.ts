import type { Check } from '#core/api/bootstrap.ts';
import { firstFailure } from './findings.ts';

/** The flow in order, by the ids of its checks. Scripts depend on the ids. */
export const STEPS = {
  owner: 'Owned by a Machine',
  cluster: 'Cluster active',
  secret: 'Secret written',
  status: 'Name and flag set',
  machine: 'Machine updated',
};

export type StepId = keyof typeof STEPS;
export const STEP_IDS = Object.keys(STEPS) as StepId[];

export const titleOfStep = ({ id }: Check): string => STEPS[id as StepId];

export type StepState = Check['result'] | 'waiting';

/** A step that fails after the stuck one is only waiting for it. */
export const stateOfStep = (step: Check, steps: Check[]): StepState =>
  step.result === 'fail' && step !== firstFailure(steps) ? 'waiting' : step.result;

/** Whether the stuck step may only be waiting for an earlier one that could not be checked. A pause is a cause in itself. */
export function isInDoubt(step: Check, steps: Check[]): boolean {
  const earlier = steps.slice(0, steps.indexOf(step));
  return step === firstFailure(steps) && step.id !== 'cluster' && earlier.some(({ unchecked }) => unchecked);
}
