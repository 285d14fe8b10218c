import type { KindRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover, findServed } from './discovery.ts';

export async function servedVersion(client: ClusterClient, wanted: KindRef): Promise<KindRef> {
  const found = await findServed(client, wanted);
  if (found) return { apiVersion: found.apiVersion, kind: found.kind };
  const { failures } = await discover(client);
  const broken = failures.find(({ apiVersion }) => groupOf(apiVersion) === groupOf(wanted.apiVersion));
  if (broken) throw new Failure('unavailable', `${broken.apiVersion} is unavailable. ${broken.message}`);
  throw new Failure('not-found', `The cluster has no kind "${wanted.kind}".`);
}
