import pMap from 'p-map';
import { isFailure } from '#core/api/failure.ts';
import type { DeletionPreview } from '#core/api/lifecycle.ts';
import type { Census } from '#core/lifecycle/cascade.ts';
import { isKustomization } from '#core/lifecycle/flux-prune.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/discovery.ts';
import { listObjects } from '#server/cluster/objects.ts';

const CONCURRENT_LISTS = 8;

/** The metadata of all that can be deleted in a namespace, or with none in the cluster. Events are left out. */
export async function takeCensus(
  client: ClusterClient,
  namespace?: string,
): Promise<{ census: Census; unread: DeletionPreview['unread'] }> {
  const { resources, failures } = await discover(client, { fresh: true });
  const unread = failures.map(({ apiVersion, message }) => ({ what: apiVersion, message }));
  const wanted = resources.filter(
    ({ kind, namespaced, verbs }) =>
      kind !== 'Event' && (namespaced || !namespace) && verbs.includes('list') && verbs.includes('delete'),
  );
  const census = await pMap(
    wanted,
    async (resource) => {
      try {
        return {
          resource,
          objects: await listObjects(client, resource, {
            namespace,
            metadataOnly: !isKustomization(resource),
          }),
        };
      } catch (error) {
        if (!isFailure(error)) throw error;
        unread.push({ what: resource.kind, message: error.message });
        return { resource, objects: [] };
      }
    },
    { concurrency: CONCURRENT_LISTS },
  );
  return { census, unread: unread.toSorted((a, b) => a.what.localeCompare(b.what)) };
}
