import { createHash } from 'node:crypto';
import { isFailure } from '#core/api/failure.ts';
import { uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import type { Cluster } from '#server/cluster/kubeconfig/kubeconfig.ts';

/**
 * A name that is safe for a folder, and the same under any context or tunnel: from the uid of kube-system.
 * For a user who may not read that, it is from the cluster's address and certificate authority.
 */
export async function identifyCluster(client: ClusterClient, cluster?: Cluster): Promise<string> {
  const system = await client
    .request({ path: ['api', 'v1', 'namespaces', 'kube-system'] })
    .catch((error: unknown) => {
      if (!isFailure(error, 'forbidden', 'not-found')) throw error;
    });
  const identity = system
    ? uidOf(system.body)
    : [cluster?.server, cluster?.['certificate-authority-data'] ?? cluster?.['certificate-authority']];
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 32);
}
