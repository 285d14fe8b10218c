import type { Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { PAUSED_LABEL } from '#core/pause/record.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { kindsToScan, scanKinds } from '#server/cluster/resources/scan.ts';

/**
 * The metadata of every object that has a pause record, and the kinds that could not be searched.
 * Where all namespaces are forbidden, it searches that of the context.
 */
export async function findPaused(
  client: ClusterClient,
  namespace?: string,
): Promise<{ objects: JsonObject[]; unsearched: string[] }> {
  async function search(resource: Resource, within = namespace): Promise<JsonObject[]> {
    try {
      const labelSelector = `${PAUSED_LABEL}=true`;
      return await listObjects(client, resource, { namespace: within, labelSelector, metadataOnly: true });
    } catch (error) {
      if (!isFailure(error, 'forbidden') || !resource.namespaced || within) throw error;
      return search(resource, client.namespace);
    }
  }
  const { kinds, unread } = await kindsToScan(client, { namespace, verb: 'patch' });
  const found = await scanKinds(kinds, search, (each) => unread.push(each));
  return { objects: found.flat(), unsearched: unread.map(({ what }) => what) };
}
