import { Failure } from '#core/api/failure.ts';
import { type ConnectEvent, type ConnectRequest, GIT_IS_OFF } from '#core/api/repositories.ts';
import type { ReplyOf } from '#core/api/routes.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import type { Repositories } from '#server/git/repository.ts';
import { eventsOf } from '../event-stream.ts';

function repositoriesOf({ repositories }: ClusterClient): Repositories {
  if (repositories) return repositories;
  throw new Failure('forbidden', GIT_IS_OFF);
}

export async function listConnections({
  repositories,
}: ClusterClient): Promise<ReplyOf<'GET /repositories'>> {
  return { enabled: repositories !== undefined, connections: (await repositories?.list()) ?? [] };
}

/** A caller that leaves stops the download, and nothing is connected. */
export function connectRepository(
  client: ClusterClient,
  request: ConnectRequest,
  left: AbortSignal,
): AsyncIterable<ConnectEvent> {
  const repositories = repositoriesOf(client);
  return eventsOf(async (emit, signal) => {
    emit({
      type: 'connected',
      connection: await repositories.connect(request, { signal, onProgress: emit }),
    });
  }, left);
}

export async function removeConnection(
  client: ClusterClient,
  url: string,
): Promise<ReplyOf<'POST /repositories/remove'>> {
  await repositoriesOf(client).remove(url);
  return {};
}
