import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { ObjectUpdate, Subscription, TopicStatus } from '#core/api/socket.ts';
import { stringifyJson } from '#core/json/text.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { nameSelector } from '#core/object/selectors.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { isRefusal, itemsOf, type Sink } from '#server/cluster/resources/reflector.ts';
import { SharedReflectors } from '#server/cluster/resources/shared-reflectors.ts';
import type { WatchEvent } from '#server/cluster/resources/watch.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';
import { witnesses } from '#server/operations/witnesses.ts';
import { viewOf } from './read.ts';

/** A reader that is further behind than either of these loses its oldest versions, but never the newest. */
export const BACKLOG = { versions: 100, size: 1_000_000 };

/** The rest after an update grows with its size, so a large object that keeps changing costs about 1 MB a second. */
const restAfter = (size: number): number => Math.max(100, size / 1000);

interface Version {
  /** Null while there is no object of that name. */
  object: JsonObject | null;
  /** The length of its JSON. */
  size: number;
  /** Costly, so it is made when first sent, and once for all readers. */
  view?: Promise<ObjectView>;
}

const ABSENT: Version = { object: null, size: 0 };

const sizeOf = (versions: Version[]): number => versions.reduce((sum, { size }) => sum + size, 0);

/** Holds the newest version of one object, and hands each new one to the feeds. */
class ObjectSink implements Sink {
  readonly needsEveryVersion = true;
  readonly feeds = new Set<ObjectFeed>();
  newest: Version | undefined;
  status: TopicStatus = { state: 'loading' };
  readonly #ref: ObjectRef;
  #listed: JsonObject | undefined;

  constructor(ref: ObjectRef) {
    this.#ref = ref;
  }

  onPage(page: JsonObject, { first, last }: { first: boolean; last: boolean }): void {
    if (first) this.#listed = undefined;
    this.#listed ??= itemsOf(page, this.#ref).find((item) => this.#isOurs(item));
    if (!last) return;
    const [known, listed] = [this.newest?.object, this.#listed];
    this.#listed = undefined;
    const sameObject = known && listed && uidOf(known) === uidOf(listed);
    if (sameObject && resourceVersionOf(known) === resourceVersionOf(listed)) return;
    if (!listed || (known && !sameObject)) this.#add(ABSENT);
    if (listed) this.#add({ object: listed, size: stringifyJson(listed).length });
  }

  onEvent({ type, object, size }: WatchEvent): void {
    if (type !== 'BOOKMARK' && this.#isOurs(object))
      this.#add(type === 'DELETED' ? ABSENT : { object, size });
  }

  onLive(polled: boolean): void {
    this.#setStatus({ state: 'live', ...(polled && { polled }) });
  }

  /** After a refusal the object is forgotten, so that no new reader gets what the user may no longer see. */
  onFault(failure: Failure): void {
    if (isRefusal(failure)) this.newest = undefined;
    this.#setStatus({ state: this.newest?.object ? 'stale' : 'failed', error: failure.toBody() });
  }

  /** An aggregated API may ignore the field selector. */
  #isOurs(object: JsonObject): boolean {
    return stringAt(object, 'metadata', 'name') === this.#ref.name;
  }

  #add(version: Version): void {
    if (version === this.newest) return;
    this.newest = version;
    for (const feed of this.feeds) feed.add(version);
  }

  #setStatus(status: TopicStatus): void {
    if (isDeepStrictEqual(status, this.status)) return;
    this.status = status;
    for (const feed of this.feeds) feed.wake();
  }
}

/** One reader's queue of versions. It sends them once the last update is acknowledged and the rest after it is over. */
class ObjectFeed {
  readonly #client: ClusterClient;
  readonly #sink: ObjectSink;
  readonly #send: (update: ObjectUpdate) => void;
  readonly #backlog: Version[] = [];
  #sentStatus: TopicStatus | undefined;
  #awaitingAck = false;
  #busy = false;

  constructor(client: ClusterClient, sink: ObjectSink, send: (update: ObjectUpdate) => void) {
    this.#client = client;
    this.#sink = sink;
    this.#send = send;
    sink.feeds.add(this);
    if (sink.newest) this.#backlog.push(sink.newest);
    this.wake();
  }

  add(version: Version): void {
    const backlog = this.#backlog;
    backlog.push(version);
    while (backlog.length > BACKLOG.versions || (backlog.length > 1 && sizeOf(backlog) > BACKLOG.size)) {
      backlog.shift();
    }
    this.wake();
  }

  acknowledge(): void {
    this.#awaitingAck = false;
    this.wake();
  }

  wake(): void {
    const { status, feeds } = this.#sink;
    const hasNews = this.#backlog.length > 0 || (status !== this.#sentStatus && status.state !== 'loading');
    if (hasNews && !this.#busy && !this.#awaitingAck && feeds.has(this)) void this.#flush();
  }

  async #flush(): Promise<void> {
    this.#busy = true;
    const status = (this.#sentStatus = this.#sink.status);
    const versions = this.#backlog.splice(0);
    const update = await Promise.all(versions.map((version) => this.#viewOf(version))).then(
      (views): ObjectUpdate => ({ versions: views, status }),
      (error: unknown): ObjectUpdate => {
        const failure = new Failure('internal', `The object could not be shown: ${String(error)}`);
        return { status: { state: 'failed', error: failure.toBody() } };
      },
    );
    if (!this.#sink.feeds.has(this)) return;
    this.#awaitingAck = true;
    this.#send(update);
    await sleep(restAfter(sizeOf(versions)), undefined, { ref: false });
    this.#busy = false;
    this.wake();
  }

  async #viewOf(version: Version): Promise<ObjectView | null> {
    return version.object && (version.view ??= viewOf(successorOf(this.#client), version.object));
  }
}

const objects = new SharedReflectors<ObjectSink>();

/** Sends an object as it is, and then each version in order. All who follow it through one client share a watch. */
export function followObject(
  client: ClusterClient,
  ref: ObjectRef,
  send: (update: ObjectUpdate) => void,
): Subscription {
  const { apiVersion, kind, name } = ref;
  const namespace = ref.namespace || client.namespace;
  const collection = { apiVersion, kind, namespace, fieldSelector: nameSelector(name) };
  const { sink, leave } = objects.join(client, collection, () => new ObjectSink(ref));
  const feed = new ObjectFeed(client, sink, send);
  void witnesses.get(client)?.({ apiVersion, kind, namespace, name });
  return {
    acknowledge: () => feed.acknowledge(),
    close() {
      sink.feeds.delete(feed);
      leave();
    },
  };
}
