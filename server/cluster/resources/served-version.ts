import type { KindRef } from '#core/api/common.ts';
import type { Discovery } from '#core/api/discovery.ts';
import { Failure } from '#core/api/failure.ts';
import { groupOf } from '#core/object/identity.ts';
import { findKind } from '#core/object/kind-names.ts';
import { createClientCache } from '#server/cluster/cache.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from './discovery.ts';

/** A CRD may be new, but one that runs in another cluster must not cost a discovery at each preview. */
const secondLooks = createClientCache<Discovery>(30_000);

export async function servedVersion(client: ClusterClient, wanted: KindRef): Promise<KindRef> {
  const known = await discover(client);
  const found =
    findKind(known.resources, wanted) ??
    findKind(
      (await secondLooks.get(client, 'all', () => discover(client, { fresh: true }))).resources,
      wanted,
    );
  if (found) return { apiVersion: found.apiVersion, kind: found.kind };
  const broken = known.failures.find(({ apiVersion }) => groupOf(apiVersion) === groupOf(wanted.apiVersion));
  if (broken) throw new Failure('unavailable', `${broken.apiVersion} is unavailable. ${broken.message}`);
  throw new Failure('not-found', `The cluster has no kind "${wanted.kind}".`);
}
