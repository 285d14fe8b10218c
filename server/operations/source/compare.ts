import type { Drift } from '#core/api/source.ts';
import { driftOf } from '#core/drift/drift.ts';
import { putBackOf } from '#core/drift/put-back.ts';
import { shownDrift } from '#core/drift/shown.ts';
import { claimsNow } from '#core/reconcilers/claims.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import type { Build } from './build.ts';
import type { NextApply } from './next-apply.ts';

/** How the object differs from a build of the revision that was applied, with no Secret value. */
export function driftFrom({ source }: Build, apply: NextApply): Drift[] {
  const drift = driftOf(apply, {
    switches: [...SWITCHES, ...(source.client.switches ?? [])],
    settled: apply.caveat ? claimsNow(apply.live, source.parent).reconciler : undefined,
  });
  const putBack = putBackOf(apply);
  return shownDrift(drift, apply, source.recipe.secretValues).map((each) => ({
    ...each,
    putBack: putBack([each]),
  }));
}
