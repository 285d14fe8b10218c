import type { ObjectRef } from '#core/api/common.ts';
import type { Reconciliation } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { chainOf, type Parent, parentsOf } from '#core/reconcilers/chain.ts';
import { viewOf } from '#core/reconcilers/view.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/objects.ts';
import { lookupIn } from './reconcilers-lookup.ts';

export function readParents(client: ClusterClient, live: JsonObject): Promise<Parent[]> {
  return parentsOf(live, lookupIn(client));
}

/** The client for the cluster that holds a reconciler. */
export const clientOf = (client: ClusterClient, { context }: Pick<Parent, 'context'>): ClusterClient =>
  context === undefined ? client : client.contexts.client(context);

export async function readReconcilers(client: ClusterClient, ref: ObjectRef): Promise<Reconciliation> {
  const live = await getObject(client, ref);
  return viewOf(live, await chainOf(live, lookupIn(client)));
}
