import type { DeletionPreview } from '#core/api/lifecycle.ts';
import { type Census, prunes } from '#core/lifecycle/cascade.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { kindsToScan, scanKinds } from '#server/cluster/resources/scan.ts';

/** The metadata of all that can be deleted in a namespace, or with none in the cluster. Events are left out. */
export async function takeCensus(
  client: ClusterClient,
  namespace?: string,
): Promise<{ census: Census; unread: DeletionPreview['unread'] }> {
  const { kinds, unread } = await kindsToScan(client, { namespace, verb: 'delete', fresh: true });
  const census = await scanKinds(
    kinds,
    async (resource) => ({
      resource,
      objects: await listObjects(client, resource, { namespace, metadataOnly: !prunes(resource) }),
    }),
    (each) => unread.push(each),
  );
  return {
    census,
    unread: unread
      .map(({ what, message }) => ({ what, message }))
      .toSorted((a, b) => a.what.localeCompare(b.what)),
  };
}
