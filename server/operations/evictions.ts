import { isFailure } from '#core/api/failure.ts';
import type { Tenant } from '#core/api/scheduling.ts';
import { dig, type JsonObject, listAt } from '#core/json/value.ts';
import { groupKindOf, refOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { runningOnSelector } from '#core/object/selectors.ts';
import { evictionsOf, summarise, taintsOn } from '#core/scheduling/evictions.ts';
import { describeTaint, readToleration } from '#core/scheduling/taints.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/objects.ts';

export async function listTenants(client: ClusterClient, node: string): Promise<Tenant[]> {
  const pods = await listObjects(
    client,
    { apiVersion: 'v1', kind: 'Pod' },
    { fieldSelector: runningOnSelector(node) },
  );
  return pods
    .filter((pod) => !dig(pod, 'metadata', 'deletionTimestamp'))
    .map((pod) => {
      const { namespace = '', name } = refOf(pod);
      const tolerations = listAt(pod, 'spec', 'tolerations').map(readToleration);
      return { namespace, name, controller: controllerOf(pod)?.kind, tolerations };
    });
}

/** For the review of any edit, so that a taint typed as YAML gets the same warning as one from the form. */
export async function evictionWarnings(
  client: ClusterClient,
  before: JsonObject,
  after: JsonObject,
): Promise<string[]> {
  if (groupKindOf(after) !== '/Node') return [];
  const known = new Set(taintsOn(before).map(describeTaint));
  const added = taintsOn(after).filter((taint) => !known.has(describeTaint(taint)));
  if (!added.some(({ effect }) => effect === 'NoExecute')) return [];
  try {
    const pods = await listTenants(client, refOf(after).name);
    const summary = summarise(evictionsOf(pods, taintsOn(before), taintsOn(after)));
    return summary ? [summary] : [];
  } catch (error) {
    if (!isFailure(error)) throw error;
    return [`This evicts every Pod that does not tolerate it. They could not be listed: ${error.message}`];
  }
}
