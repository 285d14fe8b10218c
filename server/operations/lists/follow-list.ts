import { Failure } from '#core/api/failure.ts';
import type { ListQuery, ListUpdate, Subscription } from '#core/api/socket.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { isRefusal, type Sink } from '#server/cluster/resources/reflector.ts';
import { SharedReflectors } from '#server/cluster/resources/shared-reflectors.ts';
import type { WatchEvent } from '#server/cluster/resources/watch.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';
import { Feed } from './feed.ts';
import { markHealth } from './row-health.ts';
import { type Marker, markerFor } from './row-marks.ts';
import { RowStore } from './row-store.ts';
import { ACCEPT_TABLE, readTable } from './table.ts';

/** Keeps a store of rows equal to the Table that the cluster prints for a list. */
export class TableSink implements Sink {
  readonly store = new RowStore();
  readonly format: Sink['format'];
  readonly #marker: Marker;
  /** The uids on the pages so far, while a list is being read. */
  readonly #listed = new Set<string>();

  constructor(client: ClusterClient, query: ListQuery) {
    this.#marker = markerFor(query, knownSwitches(client));
    const includeObject = this.#marker.needsObjects ? 'Object' : undefined;
    this.format = { accept: ACCEPT_TABLE, query: { includeObject } };
  }

  /** Old rows stay until the last page, so a fault on the way (an expired continue token, say) loses none. */
  onPage(page: JsonObject, { first, last }: { first: boolean; last: boolean }): void {
    const { columns, rows } = readTable(page, this.#marker);
    if (first) this.store.setColumns(columns);
    for (const row of rows) {
      this.#listed.add(row.uid);
      this.store.put(row);
    }
    if (!last) return;
    this.store.keepOnly(this.#listed);
    this.#listed.clear();
  }

  onEvent({ type, object }: WatchEvent): void {
    const { columns, rows } = readTable(object, this.#marker);
    if (columns.length > 0 && !this.store.hasColumns(columns)) {
      throw new Failure('unavailable', 'The columns of this kind have changed.');
    }
    if (type === 'BOOKMARK') return;
    for (const row of rows) {
      if (type === 'DELETED') this.store.remove(row.uid);
      else this.store.put(row);
    }
  }

  onLive(polled: boolean): void {
    this.store.setStatus({ state: 'live', ...(polled && { polled }) });
  }

  /** A refusal takes the rows away. Any other fault leaves them, as the last that is known. */
  onFault(failure: Failure): void {
    this.#listed.clear();
    if (isRefusal(failure)) this.store.keepOnly(new Set());
    this.store.setStatus({ state: this.store.rows.size > 0 ? 'stale' : 'failed', error: failure.toBody() });
  }
}

const lists = new SharedReflectors<TableSink>();

/** Sends a list and then its changes. All who follow one query through one client share a single watch. */
export function followList(
  client: ClusterClient,
  query: ListQuery,
  send: (update: ListUpdate) => void,
): Subscription {
  const { sink, leave } = lists.join(client, query, () => new TableSink(client, query));
  const feed = new Feed(sink.store, send);
  const stopMarking = markHealth(client, query, sink.store);
  return {
    acknowledge: () => feed.acknowledge(),
    close() {
      feed.close();
      stopMarking();
      leave();
    },
  };
}
