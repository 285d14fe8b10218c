import pMap from 'p-map';
import type { Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { PAUSED_LABEL } from '#core/reconcilers/record.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/discovery.ts';
import { listObjects } from '#server/cluster/objects.ts';

/**
 * The metadata of every object that has a pause record, and the kinds that could not be searched.
 * Where all namespaces are forbidden, it searches that of the context.
 */
export async function findPaused(
  client: ClusterClient,
  namespace?: string,
): Promise<{ objects: JsonObject[]; unsearched: string[] }> {
  const { resources, failures } = await discover(client);
  const unsearched = failures.map(({ apiVersion }) => apiVersion);

  async function search(resource: Resource, within?: string): Promise<JsonObject[]> {
    try {
      return await listObjects(client, resource, {
        namespace: within,
        labelSelector: `${PAUSED_LABEL}=true`,
        metadataOnly: true,
      });
    } catch (error) {
      if (!isFailure(error) || error.code === 'credentials') throw error;
      if (error.code === 'forbidden' && resource.namespaced && !within)
        return search(resource, client.namespace);
      if (error.code !== 'not-found') unsearched.push(resource.kind);
      return [];
    }
  }
  const candidates = resources.filter(
    ({ kind, verbs, namespaced }) =>
      kind !== 'Event' && verbs.includes('list') && verbs.includes('patch') && (namespaced || !namespace),
  );
  const found = await pMap(candidates, (resource) => search(resource, namespace), { concurrency: 4 });
  return { objects: found.flat(), unsearched };
}
