import type { ObjectRef } from '#core/api/common.ts';
import type { Reconciliation } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import { pauseOptions, type ReconciledObject } from '#core/pause/switches.ts';
import { viewOf } from '#core/pause/view.ts';
import { chainOf, parentsOf } from '#core/reconcilers/chain.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { noteDeadline } from '#server/operations/deadlines.ts';
import { lookupIn } from './lookup.ts';
import { withStalls } from './stalls.ts';

export function readParents(client: ClusterClient, live: JsonObject): Promise<Parent[]> {
  return parentsOf(live, lookupIn(client));
}

/** The client for the cluster that holds a reconciler. */
export const clientOf = (client: ClusterClient, { context }: Pick<Parent, 'context'>): ClusterClient =>
  context !== undefined && client.management ? client.management.client() : client;

export const knownSwitches = ({ switches = [] }: ClusterClient): ReconciledObject['definitions'] => [
  ...SWITCHES,
  ...switches,
];

export async function readReconciled(client: ClusterClient, ref: ObjectRef): Promise<ReconciledObject> {
  const object = await getObject(client, ref);
  return { object, definitions: knownSwitches(client), chain: await chainOf(object, lookupIn(client)) };
}

/** The view once these objects are written. It takes no read, which could fail or miss what was just done. */
export function viewAfter(
  client: ClusterClient,
  reconciled: ReconciledObject,
  written: JsonObject[],
): Reconciliation {
  const latest = (object: JsonObject): JsonObject =>
    written.findLast((each) => uidOf(each) === uidOf(object)) ?? object;
  const chain = reconciled.chain.map((link) =>
    link.object ? { ...link, object: latest(link.object) } : link,
  );
  const view = viewOf(latest(reconciled.object), chain, reconciled.definitions);
  for (const each of view.switches) noteDeadline(clientOf(client, each), each.on, each.id, each.pause);
  return view;
}

export async function readReconcilers(client: ClusterClient, ref: ObjectRef): Promise<Reconciliation> {
  const reconciled = await readReconciled(client, ref);
  const view = viewAfter(client, reconciled, []);
  const options = pauseOptions(reconciled);
  const switches = view.switches.map(async (each) => {
    const option = options.find(({ definition }) => definition.id === each.id);
    return option ? withStalls(each, option, lookupIn(client)) : each;
  });
  return { ...view, switches: await Promise.all(switches) };
}
