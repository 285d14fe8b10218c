import { isFailure } from '#core/api/failure.ts';
import { stringAt } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

/** Who the cluster takes us for, if it will say. */
export async function userName(client: ClusterClient, signal?: AbortSignal): Promise<string | undefined> {
  const review = await client
    .request({
      method: 'POST',
      path: ['apis', 'authentication.k8s.io', 'v1', 'selfsubjectreviews'],
      body: { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' },
      signal,
    })
    .catch((error: unknown) => {
      if (!isFailure(error, 'forbidden', 'not-found')) throw error;
    });
  return stringAt(review?.body, 'status', 'userInfo', 'username');
}
