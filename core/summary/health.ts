import type { Summary } from '#core/api/summary.ts';
import { progressing } from '#core/health/diagnosis.ts';
import { digestOf } from '#core/health/digest.ts';
import { Families } from '#core/health/family.ts';
import { healthOf, type Warning } from '#core/health/health.ts';
import { findProblems } from '#core/health/problems.ts';
import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import type { Family } from './pods.ts';

/** As the Overview judges it. `owners` only lead the next steps to the template that the object came from. */
export function familyHealth(
  { object, between, pods }: Family,
  owners: JsonObject[],
  events: ReadonlyMap<string, Warning[]>,
  now: number,
): Pick<Summary, 'health' | 'affected'> {
  const families = new Families();
  for (const owner of owners) families.put({ ...digestOf(owner), diagnosis: undefined });
  for (const member of [object, ...between, ...pods]) families.put(digestOf(member));
  const [problem] = findProblems(families, events, now).problems;
  if (!problem) return { health: healthOf(object, now, events.get(uidOf(object))) ?? progressing('Unknown') };
  const { state, label, reason, message, since, steps, origin } = problem;
  return { health: { state, label, reason, message, since, steps }, affected: origin && problem.pods };
}
