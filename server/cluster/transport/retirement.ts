import type { Readable } from 'node:stream';
import { Failure } from '#core/api/failure.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import type { Connection } from './connection.ts';

export interface Retirable {
  client: ClusterClient;
  /**
   * Ends the client's watches and keeps none of its connections. Other requests still work, so that an edit
   * under way finishes on the cluster on which it began.
   */
  retire(): void;
}

/** How each retired client finds the one that took its place. */
const retired = new WeakMap<ClusterClient, () => ClusterClient>();

const contextChanged = (): Failure =>
  new Failure('unavailable', 'The context has changed in the kubeconfig.');

export function retirable(
  inner: ClusterClient,
  connection: Connection,
  successor: () => ClusterClient,
): Retirable {
  const watches = new Set<Readable>();
  const client: ClusterClient = {
    ...inner,
    async stream(request) {
      const stream = await inner.stream(request);
      if (!request.query?.watch) return stream;
      if (retired.has(client)) {
        stream.destroy();
        throw contextChanged();
      }
      watches.add(stream);
      return stream.once('close', () => watches.delete(stream));
    },
  };
  return {
    client,
    retire() {
      retired.set(client, successor);
      for (const watch of watches) watch.destroy(contextChanged());
      connection.close();
    },
  };
}

/** For work that outlives a request: the client that now serves the same context. Throws if that is gone. */
export function successorOf(client: ClusterClient): ClusterClient {
  return retired.get(client)?.() ?? client;
}
