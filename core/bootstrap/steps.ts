import type { Check } from '#core/api/bootstrap.ts';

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
