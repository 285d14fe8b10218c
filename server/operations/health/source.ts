import { type Failure, isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listPages } from '#server/cluster/resources/objects.ts';
import { isRefusal, itemsOf, type Sink } from '#server/cluster/resources/reflector.ts';
import type { WatchEvent } from '#server/cluster/resources/watch.ts';
import { type Kind, namespaceFor } from './kinds.ts';

/** Where the objects of a kind go. `put` says whether it kept anything of one. */
export interface Shelf {
  put(object: JsonObject): boolean;
  delete(uid: string): void;
}

/** Keeps a shelf equal to one kind in the cluster, fed by a watch or by lists. */
export class Source implements Sink {
  readonly kind: Kind;
  /** It has been read to the end once, or has failed. */
  settled = false;
  failure: Failure | undefined;
  /** A list of it has begun to arrive. */
  listed = false;
  /** Its first page had no status, so the rest was not read. */
  cutShort = false;
  polled = false;
  /** Sees each object that is listed. */
  onListed: ((object: JsonObject) => void) | undefined;
  onSettled: (() => void) | undefined;
  readonly #shelf: Shelf;
  readonly #changed: () => void;
  readonly #kept = new Set<string>();
  /** While a list is being read, what it has not yet shown to exist. */
  #unconfirmed = new Set<string>();

  constructor(kind: Kind, shelf: Shelf, changed: () => void) {
    this.kind = kind;
    this.#shelf = shelf;
    this.#changed = changed;
  }

  get size(): number {
    return this.#kept.size;
  }

  put(objects: JsonObject[]): void {
    for (const object of objects) {
      const uid = uidOf(object);
      if (!this.#shelf.put(object)) continue;
      this.#kept.add(uid);
      this.#unconfirmed.delete(uid);
    }
    this.#changed();
  }

  /** Reads the kind once. A refused credential is thrown, as all else would fail too. */
  async list(client: ClusterClient, namespace: string | undefined, signal?: AbortSignal): Promise<void> {
    const { fieldSelector, metadataOnly, mayLackStatus } = this.kind;
    this.#unconfirmed = new Set(this.#kept);
    try {
      const pageSize = mayLackStatus ? 100 : undefined;
      for await (const page of listPages(client, this.kind, {
        namespace: namespaceFor(this.kind, namespace),
        fieldSelector,
        metadataOnly,
        pageSize,
        signal,
      })) {
        this.put(page);
        this.cutShort =
          mayLackStatus === true && page.length > 0 && !page.some((object) => 'status' in object);
        if (this.cutShort) break;
      }
      this.#finish();
    } catch (error) {
      if (!isFailure(error) || error.code === 'credentials') throw error;
      this.onFault(error);
    }
  }

  onPage(page: JsonObject, { first, last }: { first: boolean; last: boolean }): void {
    this.listed = true;
    if (first) this.#unconfirmed = new Set(this.#kept);
    const objects = itemsOf(page, this.kind);
    this.put(objects);
    if (this.onListed) for (const object of objects) this.onListed(object);
    if (last) this.#finish();
  }

  onEvent({ type, object }: WatchEvent): void {
    if (type === 'DELETED') this.#drop([uidOf(object)]);
    else if (type !== 'BOOKMARK') this.put([object]);
  }

  onLive(polled: boolean): void {
    this.polled = polled;
  }

  /** A refusal takes the objects away. Any other fault leaves them, as the last that is known. */
  onFault(failure: Failure): void {
    this.settled = true;
    this.onSettled?.();
    // A kind that has gone hides nothing.
    this.failure = failure.code === 'not-found' ? undefined : failure;
    this.#drop(isRefusal(failure) ? this.#kept : []);
  }

  clear(): void {
    this.#drop(this.#kept);
  }

  #finish(): void {
    this.settled = true;
    this.onSettled?.();
    this.failure = undefined;
    this.#drop(this.#unconfirmed);
  }

  #drop(uids: Iterable<string>): void {
    for (const uid of uids) {
      this.#shelf.delete(uid);
      this.#kept.delete(uid);
    }
    this.#changed();
  }
}
