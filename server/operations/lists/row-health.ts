import type { ListQuery } from '#core/api/socket.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { isJudged } from '#server/operations/health/kinds.ts';
import { track } from '#server/operations/health/tracker.ts';
import type { RowStore, StoreObserver } from './row-store.ts';

/**
 * Marks the rows that need attention, until what it returns is called. It starts once the list is whole, so as not
 * to slow it. A list by field is a small part of a page, for which a whole cluster's Pods are too much to read.
 */
export function markHealth(client: ClusterClient, query: ListQuery, store: RowStore): () => void {
  if (!isJudged(query) || query.fieldSelector) return () => {};
  let leave: (() => void) | undefined;

  function startIfReady(): void {
    if (store.status.state !== 'live') return;
    const [row] = store.rows.values();
    if (!row) return;
    const { apiVersion, kind, namespace } = query;
    const scope = row.namespace ? { namespace: namespace || undefined } : { only: { apiVersion, kind } };
    // A tracker that already runs answers at once, which changes rows and so leads back here.
    store.observers.delete(observer);
    leave = track(client, scope, ({ marks }) => store.setHealth(marks));
  }

  const observer: StoreObserver = { rowChanged: startIfReady, columnsOrStatusChanged: startIfReady };
  store.observers.add(observer);
  startIfReady();
  return () => {
    store.observers.delete(observer);
    leave?.();
  };
}
