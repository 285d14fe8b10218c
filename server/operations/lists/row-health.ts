import type { ListQuery } from '#core/api/socket.ts';
import { groupOf } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { isJudged } from '#server/operations/health/kinds.ts';
import { type Snapshot, track } from '#server/operations/health/tracker.ts';
import type { RowStore, StoreObserver } from './row-store.ts';

/** The kinds in which the trouble of a kind shows, where its own status is calm. */
const WITNESSES: Record<string, string[]> = {
  '/Pod': ['Event'],
  '/PersistentVolumeClaim': ['Event'],
  'apps/Deployment': ['Pod', 'ReplicaSet', 'Event'],
  'apps/StatefulSet': ['Pod', 'Event'],
  'apps/DaemonSet': ['Pod', 'Event'],
  'apps/ReplicaSet': ['Pod', 'Event'],
  'batch/Job': ['Pod', 'Event'],
  'batch/CronJob': ['Pod', 'Job', 'Event'],
};

function gapOf({ apiVersion, kind }: ListQuery, { unread, status }: Snapshot): string {
  const missed = (WITNESSES[`${groupOf(apiVersion)}/${kind}`] ?? []).filter((witness) =>
    unread.some(({ what }) => what === witness),
  );
  if (missed.length > 0)
    return `Could not read ${listOf(missed.map((each) => `${each}s`))}, so a row with no mark may be unhealthy.`;
  if (status.state === 'live') return '';
  return status.state === 'loading' ? 'Checking health…' : 'The marks of health may be out of date.';
}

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
    leave = track(client, scope, (snapshot) => store.setHealth(snapshot.marks, gapOf(query, snapshot)));
  }

  const observer: StoreObserver = { rowChanged: startIfReady, columnsOrStatusChanged: startIfReady };
  store.observers.add(observer);
  startIfReady();
  return () => {
    store.observers.delete(observer);
    leave?.();
  };
}
