import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { ListQuery } from '#core/api/socket.ts';
import { stringAt } from '#core/json/value.ts';
import { backOff } from '#core/list/back-off.ts';
import { resourceVersionOf } from '#core/object/identity.ts';
import type { ClusterClient, ClusterReply, ClusterRequest } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';
import { collectionPath } from '#server/cluster/resources/objects.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';
import { watch, WATCH_SECONDS, type WatchEvent } from '#server/cluster/resources/watch.ts';
import { tableOf } from '#server/operations/reconcilers/reconcilers.ts';
import { type Marker, markerFor } from './row-marks.ts';
import type { RowStore } from './row-store.ts';
import { ACCEPT_TABLE, readTable } from './table.ts';

export interface Pace {
  /** Enough to fill a screen, and few enough to come at once. */
  firstPage: number;
  page: number;
  watchSeconds: number;
  pollMs: number;
}

export const PACE: Pace = { firstPage: 100, page: 2500, watchSeconds: WATCH_SECONDS, pollMs: 10_000 };

/** Keeps a server that ends every watch at once from being asked in a tight loop. */
const REWATCH_MS = 250;

/** Keeps a store equal to a list in the cluster: it lists, then watches, and lists again after any fault. */
export class Reflector {
  #client: ClusterClient;
  readonly #query: ListQuery;
  readonly #store: RowStore;
  readonly #pace: Pace;
  readonly #marker: Marker;
  readonly #running = new AbortController();
  #resourceVersion = '';
  #failures = 0;

  constructor(client: ClusterClient, query: ListQuery, store: RowStore, pace = PACE) {
    this.#client = client;
    this.#query = query;
    this.#store = store;
    this.#pace = pace;
    this.#marker = markerFor(query, tableOf(client));
  }

  /** Resolves once stopped, and never rejects: faults become the store's status. */
  async run(): Promise<void> {
    while (!this.#running.signal.aborted) {
      try {
        this.#client = successorOf(this.#client);
        await this.#reflect();
      } catch (error) {
        this.#report(error);
        await this.#wait(backOff(this.#failures++));
      }
    }
  }

  stop(): void {
    this.#running.abort();
  }

  async #reflect(): Promise<void> {
    const { kind, namespace, labelSelector, fieldSelector } = this.#query;
    const { verbs, namespaced } = await findResource(this.#client, this.#query);
    if (!verbs.includes('list')) throw new Failure('invalid', `The cluster does not list ${kind} objects.`);
    const request: ClusterRequest = {
      path: await collectionPath(this.#client, this.#query, namespaced ? namespace : undefined),
      query: {
        labelSelector,
        fieldSelector,
        includeObject: this.#marker.needsObjects ? 'Object' : undefined,
      },
      accept: ACCEPT_TABLE,
      signal: this.#running.signal,
    };
    await this.#list(request);
    if (verbs.includes('watch')) await this.#watchWhileAllowed(request);
    this.#store.setStatus({ state: 'live', polled: true });
    this.#failures = 0;
    await this.#wait(this.#pace.pollMs);
  }

  /** Old rows stay until the last page, so a fault on the way (an expired continue token, say) loses none. */
  async #list(request: ClusterRequest): Promise<void> {
    const listed = new Set<string>();
    const pageAt = (limit: number, next?: string): Promise<ClusterReply> =>
      this.#client.request({ ...request, query: { ...request.query, limit: String(limit), continue: next } });
    let coming: Promise<ClusterReply> | undefined = pageAt(this.#pace.firstPage);
    for (let first = true; coming; first = false) {
      const { body }: ClusterReply = await coming;
      // The cluster works on the next page while this one is read. A failure is met in its turn.
      const next = stringAt(body, 'metadata', 'continue');
      coming = next ? pageAt(this.#pace.page, next) : undefined;
      coming?.catch(() => {});
      await nextTurn();
      const { columns, rows } = readTable(body, this.#marker);
      if (first) this.#store.setColumns(columns);
      for (const row of rows) {
        listed.add(row.uid);
        this.#store.put(row);
      }
      this.#resourceVersion = resourceVersionOf(body);
    }
    this.#store.keepOnly(listed);
  }

  /** Returns only if the user may list but not watch. */
  async #watchWhileAllowed(request: ClusterRequest): Promise<void> {
    try {
      for (;;) {
        await watch(this.#client, request, {
          resourceVersion: this.#resourceVersion,
          seconds: this.#pace.watchSeconds,
          signal: this.#running.signal,
          onOpen: () => this.#store.setStatus({ state: 'live' }),
          onEvent: (event) => this.#apply(event),
        });
        this.#failures = 0;
        await this.#wait(REWATCH_MS);
      }
    } catch (error) {
      if (!isFailure(error, 'forbidden')) throw error;
    }
  }

  #apply({ type, object }: WatchEvent): void {
    this.#resourceVersion = resourceVersionOf(object) || this.#resourceVersion;
    const { columns, rows } = readTable(object, this.#marker);
    if (columns.length > 0 && !this.#store.hasColumns(columns)) {
      throw new Failure('unavailable', 'The columns of this kind have changed.');
    }
    if (type === 'BOOKMARK') return;
    for (const row of rows) {
      if (type === 'DELETED') this.#store.remove(row.uid);
      else this.#store.put(row);
    }
  }

  /** A refusal takes the rows away. Any other fault leaves them, as the last that is known. */
  #report(error: unknown): void {
    if (isFailure(error, 'forbidden', 'not-found', 'invalid')) this.#store.keepOnly(new Set());
    const state = this.#store.rows.size > 0 ? 'stale' : 'failed';
    this.#store.setStatus({ state, error: explain(error).toBody() });
  }

  async #wait(ms: number): Promise<void> {
    // Being stopped is the only way in which this rejects.
    await sleep(ms, undefined, { signal: this.#running.signal }).catch(() => {});
  }
}

function explain(error: unknown): Failure {
  if (error instanceof ClusterError && error.httpStatus === 410) {
    return new Failure('unavailable', 'The list fell too far behind the cluster, and is being read again.');
  }
  return isFailure(error) ? error : new Failure('internal', `The list could not be read: ${String(error)}`);
}
