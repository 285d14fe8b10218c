import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { KindRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { isObject, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { backOff } from '#core/list/back-off.ts';
import { resourceVersionOf } from '#core/object/identity.ts';
import type { ClusterClient, ClusterReply, ClusterRequest } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';
import { findResource } from './discovery.ts';
import { collectionPath } from './objects.ts';
import { watch, type WatchEvent } from './watch.ts';

export interface Collection extends KindRef {
  /** Absent for every namespace, and ignored for a kind that has none. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

/** Takes what a Reflector reads. If a method throws, that is a fault like any other. */
export interface Sink {
  /** Asks for the objects in another form, such as their metadata alone. */
  readonly format?: Pick<ClusterRequest, 'accept' | 'query'>;
  /** Resumes a broken watch where it stopped. Without this the list is read again, which skips what happened meanwhile. */
  readonly needsEveryVersion?: boolean;
  /** The resourceVersion up to which the sink already has the collection. It is listed only if that is too old. */
  readonly resumeFrom?: string;
  /** A fault may end a list before its last page. The next list then begins with a `first` page. */
  onPage(page: JsonObject, position: { first: boolean; last: boolean }): void;
  onEvent(event: WatchEvent): void;
  /** The sink is up to date. It is `polled` if the kind, or the user, has no watch. */
  onLive?(polled: boolean): void;
  /** The sink may be out of date until the next `onLive`. */
  onFault?(failure: Failure): void;
}

export interface Pace {
  /** Enough to fill a screen, and few enough to come at once. */
  firstPage: number;
  page: number;
  /** Asking the server to end each watch soon is what tells a dead connection from a quiet one. */
  watchSeconds: number;
  pollMs: number;
}

export const PACE: Pace = { firstPage: 100, page: 2500, watchSeconds: 30, pollMs: 10_000 };

/** Keeps a server that ends every watch at once from being asked in a tight loop. */
const REWATCH_MS = 250;

/** The objects of a page, each with the apiVersion and kind that most lists leave out. */
export function itemsOf(page: JsonObject, { apiVersion, kind }: KindRef): JsonObject[] {
  return listAt(page, 'items')
    .filter(isObject)
    .map((item) => ('kind' in item ? item : { kind, apiVersion, ...item }));
}

/** Lists a collection into a sink, then watches it, and recovers from any fault. It holds no object itself. */
export class Reflector {
  #client: ClusterClient;
  readonly #collection: Collection;
  readonly #sink: Sink;
  readonly #signal: AbortSignal;
  readonly #pace: Pace;
  /** Where the next watch starts, or undefined if a list must come first. */
  #resourceVersion: string | undefined;
  #failures = 0;

  constructor(client: ClusterClient, collection: Collection, sink: Sink, signal: AbortSignal, pace = PACE) {
    this.#client = client;
    this.#collection = collection;
    this.#sink = sink;
    this.#signal = signal;
    this.#pace = pace;
    this.#resourceVersion = sink.resumeFrom;
  }

  /** Resolves once the signal fires, and never rejects: faults go to the sink. */
  async run(): Promise<void> {
    while (!this.#signal.aborted) {
      try {
        await this.#listAndWatch();
      } catch (error) {
        if (!this.#sink.needsEveryVersion || !canResumeAfter(error)) this.#resourceVersion = undefined;
        this.#sink.onFault?.(explain(error));
        await this.#wait(backOff(this.#failures++));
      }
    }
  }

  async #listAndWatch(): Promise<void> {
    const client = successorOf(this.#client);
    // The context may now lead to another cluster, where our resourceVersion means nothing.
    if (client !== this.#client) this.#resourceVersion = undefined;
    this.#client = client;

    const { kind, namespace, labelSelector, fieldSelector } = this.#collection;
    const { verbs } = await findResource(client, this.#collection);
    if (!verbs.includes('list')) throw new Failure('invalid', `The cluster does not list ${kind} objects.`);
    const request: ClusterRequest = {
      path: await collectionPath(client, this.#collection, namespace),
      query: { ...this.#sink.format?.query, labelSelector, fieldSelector },
      accept: this.#sink.format?.accept,
      signal: this.#signal,
    };
    const resuming = this.#resourceVersion !== undefined;
    if (!resuming) await this.#list(request);
    if (verbs.includes('watch')) await this.#watchWhileAllowed(request);

    // There is no watch to be had, so poll.
    this.#resourceVersion = undefined;
    if (resuming) return;
    this.#sink.onLive?.(true);
    this.#failures = 0;
    await this.#wait(this.#pace.pollMs);
  }

  async #list(request: ClusterRequest): Promise<void> {
    const pageAt = (limit: number, next?: string): Promise<ClusterReply> =>
      this.#client.request({ ...request, query: { ...request.query, limit: String(limit), continue: next } });
    let coming: Promise<ClusterReply> | undefined = pageAt(this.#pace.firstPage);
    for (let first = true; coming; first = false) {
      const { body }: ClusterReply = await coming;
      // The cluster works on the next page while the sink reads this one. If it fails, the await above throws.
      const next = stringAt(body, 'metadata', 'continue');
      coming = next ? pageAt(this.#pace.page, next) : undefined;
      coming?.catch(() => {});
      await nextTurn();
      this.#sink.onPage(body, { first, last: !next });
      if (!next) this.#resourceVersion = resourceVersionOf(body);
    }
  }

  /** Returns only if the user may not watch. */
  async #watchWhileAllowed(request: ClusterRequest): Promise<void> {
    try {
      for (;;) {
        await watch(this.#client, request, {
          resourceVersion: this.#resourceVersion ?? '',
          seconds: this.#pace.watchSeconds,
          signal: this.#signal,
          onOpen: () => this.#sink.onLive?.(false),
          onEvent: (event) => {
            this.#sink.onEvent(event);
            this.#resourceVersion = resourceVersionOf(event.object) || this.#resourceVersion;
          },
        });
        this.#failures = 0;
        await this.#wait(REWATCH_MS);
      }
    } catch (error) {
      if (!isFailure(error, 'forbidden')) throw error;
    }
  }

  async #wait(ms: number): Promise<void> {
    // This rejects only when the signal fires.
    await sleep(ms, undefined, { signal: this.#signal }).catch(() => {});
  }
}

/** With 410 the cluster says that our resourceVersion is too old, and with 504 that it has not reached it. */
function canResumeAfter(error: unknown): boolean {
  if (error instanceof ClusterError && [410, 504].includes(error.httpStatus)) return false;
  return isFailure(error, 'unavailable', 'credentials');
}

function explain(error: unknown): Failure {
  if (error instanceof ClusterError && error.httpStatus === 410) {
    return new Failure('unavailable', 'The list fell too far behind the cluster, and is being read again.');
  }
  return isFailure(error) ? error : new Failure('internal', `The list could not be read: ${String(error)}`);
}

/** Whether the cluster says that the collection is not to be had, rather than failing to answer. */
export function isRefusal(failure: Failure): boolean {
  return isFailure(failure, 'forbidden', 'not-found', 'invalid');
}
