import type { FreezePlan, FreezeStep } from '#core/api/freeze.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf, listOf } from '#core/words.ts';

export const NOT_PEOPLE =
  'A freeze stops reconcilers, not people: kubectl, Helm, CI and Kadastre can still write.';

export const STEP_STATES: Record<FreezeStep['state'], string> = {
  running: 'will be paused',
  paused: 'already paused, and stays so after the thaw',
  manual: 'acts only when someone asks it to',
  frozen: 'frozen',
};

/** Why the step is in the plan, and what it does. */
export function describePart({ objects, undoes, state, effect }: FreezeStep, namespace: string): string {
  const why = undoes
    ? `It would undo the pause of ${describeRef(undoes)}.`
    : `It reconciles ${countOf(objects, 'object')} in ${namespace}.`;
  return state === 'manual' ? why : `${why} ${effect}`;
}

/** What the freeze stops outside its namespace by this step, if anything. */
export function describeReach({ state, elsewhere, on }: FreezeStep, namespace: string): string | undefined {
  if (state === 'paused' || state === 'manual') return undefined;
  if (!elsewhere)
    return on.namespace === namespace
      ? undefined
      : 'It does not list its objects, and may have more elsewhere.';
  const places = elsewhere.map((each) =>
    each.namespace
      ? `${countOf(each.objects, 'object')} in ${each.namespace}`
      : countOf(each.objects, 'cluster-wide object'),
  );
  return places.length > 0 ? `The pause also covers ${listOf(places)}.` : undefined;
}

/** The other namespaces in which these steps would stop something that runs. */
export const namespacesReached = (steps: FreezeStep[]): string[] => [
  ...new Set(
    steps
      .filter(({ state }) => state === 'running')
      .flatMap(({ elsewhere = [] }) => elsewhere.flatMap(({ namespace }) => namespace ?? [])),
  ),
];

/** Why this is less than a freeze, if it is. What is known to have no switch is in the plan, and does not count. */
export function shortfallOf({ steps, unread }: FreezePlan, namespace: string): string | undefined {
  const failed = steps.filter(({ error }) => error).length;
  if (failed > 0)
    return `${countOf(failed, 'reconciler')} could not be paused. Freeze again to finish, or thaw.`;
  if (unread.length > 0) return `Not all could be read, so something may still reconcile ${namespace}.`;
  return steps.length === 0 ? `Nothing that reconciles ${namespace} can be paused.` : undefined;
}
