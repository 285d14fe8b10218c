import type { ListQuery, ListUpdate } from '#core/api/socket.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { Feed } from './feed.ts';
import { Reflector } from './reflector.ts';
import { RowStore } from './row-store.ts';

export interface Subscription {
  /** Lets the next update come. */
  acknowledge(): void;
  close(): void;
}

interface SharedList {
  store: RowStore;
  reflector: Reflector;
}

const listsByClient = new WeakMap<ClusterClient, Map<string, SharedList>>();

function keyOf({ apiVersion, kind, namespace, labelSelector, fieldSelector }: ListQuery): string {
  return JSON.stringify([apiVersion, kind, namespace ?? '', labelSelector ?? '', fieldSelector ?? '']);
}

function startList(client: ClusterClient, query: ListQuery): SharedList {
  const store = new RowStore();
  const reflector = new Reflector(client, query, store);
  void reflector.run();
  return { store, reflector };
}

/** Sends a list and then its changes. All who follow one query through one client share a single watch. */
export function followList(
  client: ClusterClient,
  query: ListQuery,
  send: (update: ListUpdate) => void,
): Subscription {
  const lists = listsByClient.get(client) ?? new Map<string, SharedList>();
  listsByClient.set(client, lists);
  const key = keyOf(query);
  const list = lists.get(key) ?? startList(client, query);
  lists.set(key, list);

  const feed = new Feed(list.store, send);
  return {
    acknowledge: () => feed.acknowledge(),
    close: () => {
      feed.close();
      if (list.store.observers.size > 0) return;
      list.reflector.stop();
      lists.delete(key);
    },
  };
}
