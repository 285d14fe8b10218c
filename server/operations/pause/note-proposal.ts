import type { PauseRequest } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { Plan } from '#core/pause/plan-pause.ts';
import { withAwaiting } from '#core/pause/proposals.ts';
import { type Dependent, recordedOn, withRecord } from '#core/pause/record.ts';
import { isByNameOnly, isOn, pauseOptions, type ReconciledObject } from '#core/pause/switches.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { clientOf } from '#server/operations/reconcilers/reconcilers.ts';
import { awaitingOf } from './landing.ts';
import { vetBy, writePlan } from './pause-write.ts';
import { updateReplicaSets } from './replica-sets.ts';

/**
 * Names a fix's branch in the pause that was made for this object, and gives the warnings. Unlike pausing again, it
 * never makes a pause, joins a wider one, or moves an end.
 */
export async function noteProposal(
  client: ClusterClient,
  reconciled: ReconciledObject,
  request: Pick<PauseRequest, 'proposal'> & { untilLanded?: false },
): Promise<string[]> {
  const isOwn = (each: Dependent): boolean => each.uid === uidOf(reconciled.object) && !each.switch;
  const own = pauseOptions(reconciled).filter(
    (each) => isOn(each) && recordedOn(each.target).get(each.definition.id)?.for.some(isOwn),
  );
  const option = own.find(({ against }) => against) ?? own.find((each) => !isByNameOnly(each));
  if (!option) return [];

  const { id } = option.definition;
  const awaiting = await awaitingOf(client, reconciled, option, request, '');
  function plan(live: JsonObject): Plan {
    const entry = recordedOn(live).get(id);
    if (!entry) return { manifest: manifestOf(live), warnings: [] };
    const dependents = entry.for.map((each) => (isOwn(each) ? withAwaiting(each, awaiting) : each));
    return { manifest: withRecord(manifestOf(live), live, id, { ...entry, for: dependents }), warnings: [] };
  }
  const { after, warnings } = await writePlan(clientOf(client, option), option.target, plan, vetBy({}));
  return uidOf(after) === uidOf(reconciled.object)
    ? [...warnings, ...(await updateReplicaSets(client, after))]
    : warnings;
}
