import type { Consent } from '#core/api/consent.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Reconciliation } from '#core/api/pause.ts';
import { assertAccepted, type SideEffect, sideEffectOf } from '#core/edit/side-effects.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import type { Plan } from '#core/pause/plan-pause.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { write, type WriteRequest, type WriteResult } from '#server/operations/write/write.ts';

/** Asked before each write that admission would turn into more. It throws to stop that write. */
export type Vet = (effect: SideEffect, live: JsonObject) => void;

export const vetBy =
  (consent: Consent): Vet =>
  (effect) =>
    assertAccepted(effect, consent);

function effectOf({ before, after, shape }: WriteResult, target: JsonObject): SideEffect | undefined {
  return sideEffectOf({ manager: PAUSE_MANAGER, shape, live: before, target, outcome: after });
}

/**
 * The switch and its record change in one write, so neither is ever there without the other.
 * The plan is made again after every lost race. This returns the one that was written, and the object after it.
 */
export async function writePlan<Made extends Plan>(
  client: ClusterClient,
  target: JsonObject,
  plan: (live: JsonObject) => Made,
  vet: Vet,
  options: Pick<WriteRequest, 'ownersAfter' | 'purpose'> = {},
): Promise<Made & { after: JsonObject }> {
  const result = await write(client, refOf(target), {
    manager: PAUSE_MANAGER,
    uid: uidOf(target),
    target: (live) => plan(live).manifest,
    approved: 'all',
    vet(probe) {
      const effect = sideEffectOf(probe);
      if (effect) vet(effect, probe.live);
    },
    ...options,
  });
  const made = plan(result.before);
  const effect = effectOf(result, made.manifest);
  const warnings = [...made.warnings, ...result.warnings, ...(effect ? [effect.message] : [])];
  return { ...made, after: result.after, warnings };
}

/** The side effect that writing this plan would ask about. A preview that fails is silent: the write still asks. */
export async function foreseeEffect(
  client: ClusterClient,
  target: JsonObject,
  plan: (live: JsonObject) => Plan,
): Promise<string[]> {
  try {
    const result = await write(client, refOf(target), {
      manager: PAUSE_MANAGER,
      target: (live) => plan(live).manifest,
      approved: 'all',
      dryRun: true,
    });
    const effect = effectOf(result, plan(result.before).manifest);
    return effect?.needsConsent ? [effect.message] : [];
  } catch (error) {
    if (!isFailure(error)) throw error;
    return [];
  }
}

export const withWarnings = (view: Reconciliation, warnings: string[]): Reconciliation => ({
  ...view,
  warnings: [...new Set([...warnings, ...view.warnings])],
});
