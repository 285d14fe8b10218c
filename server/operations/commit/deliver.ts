import type { Delivery, DeliveryRequest } from '#core/api/commit.ts';
import { Failure } from '#core/api/failure.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

export function deliverCommit(_client: ClusterClient, _request: DeliveryRequest): Promise<Delivery> {
  throw new Failure('unavailable', 'Commits are not built yet.');
}
