import type { ClusterClient } from '#server/cluster/client.ts';
import { type Collection, Reflector, type Sink } from './reflector.ts';

interface Running<Shared> {
  sink: Shared;
  readers: number;
  stopper: AbortController;
}

/** Runs one Reflector for all who read the same collection through the same client, until the last one leaves. */
export class SharedReflectors<Shared extends Sink> {
  readonly #byClient = new WeakMap<ClusterClient, Map<string, Running<Shared>>>();

  /** Only the first reader's `createSink` is called. Each reader calls `leave` once. */
  join(
    client: ClusterClient,
    collection: Collection,
    createSink: () => Shared,
  ): { sink: Shared; leave: () => void } {
    const { apiVersion, kind, namespace = '', labelSelector = '', fieldSelector = '' } = collection;
    const key = JSON.stringify([apiVersion, kind, namespace, labelSelector, fieldSelector]);
    const all = this.#byClient.get(client) ?? new Map<string, Running<Shared>>();
    const running = all.get(key) ?? { sink: createSink(), readers: 0, stopper: new AbortController() };
    this.#byClient.set(client, all.set(key, running));

    const { sink, stopper } = running;
    if (running.readers++ === 0) void new Reflector(client, collection, sink, stopper.signal).run();
    return {
      sink,
      leave() {
        if (--running.readers > 0) return;
        stopper.abort();
        all.delete(key);
      },
    };
  }
}
