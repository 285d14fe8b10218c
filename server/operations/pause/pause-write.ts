import type { Reconciliation } from '#core/api/pause.ts';
import type { Entry } from '#core/fields/entries.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import type { Plan } from '#core/pause/plan-pause.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { write } from '#server/operations/write/write.ts';

/**
 * The switch and its record change in one write, so neither is ever there without the other.
 * The plan is made again after every lost race. This returns the one that was written, and the object after it.
 */
export async function writePlan<Made extends Plan>(
  client: ClusterClient,
  target: JsonObject,
  plan: (live: JsonObject) => Made,
  ownersAfter?: (live: JsonObject) => Entry[],
): Promise<Made & { after: JsonObject }> {
  const { before, after, warnings } = await write(client, refOf(target), {
    manager: PAUSE_MANAGER,
    uid: uidOf(target),
    target: (live) => plan(live).manifest,
    approved: 'all',
    ownersAfter,
  });
  const made = plan(before);
  return { ...made, after, warnings: [...made.warnings, ...warnings] };
}

export const withWarnings = (view: Reconciliation, warnings: string[]): Reconciliation => ({
  ...view,
  warnings: [...new Set([...warnings, ...view.warnings])],
});
