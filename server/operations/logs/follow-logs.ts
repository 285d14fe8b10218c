import { isDeepStrictEqual } from 'node:util';
import type { Failure } from '#core/api/failure.ts';
import type { LogScope, LogsQuery } from '#core/api/logs.ts';
import type { Subscription, TopicStatus, TopicUpdate } from '#core/api/socket.ts';
import { chooseContainers, type LoggedContainer } from '#core/logs/containers.ts';
import { LOG_LIMITS } from '#core/logs/limits.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { ContainerTail } from './container-tail.ts';
import { Outbox } from './outbox.ts';
import { watchPods } from './watch-pods.ts';

/** Lines gather for this long before each update, since each costs the page a render. */
const GATHER_MS = 100;
/** With a full update waiting, the page gets only the time for a frame. */
const FRAME_MS = 20;

type Send = (update: TopicUpdate<'logs'>) => void;

/** One tab's view of some logs. While the tab has not acknowledged, the outbox fills, and then the cluster waits. */
class LogFeed implements Subscription {
  readonly #client: ClusterClient;
  readonly #query: LogsQuery;
  readonly #namespace: string;
  readonly #send: Send;
  readonly #stopper = new AbortController();
  readonly #outbox = new Outbox();
  readonly #tails = new Map<string, ContainerTail>();
  readonly #draining = new Set<ContainerTail>();
  #containers: LoggedContainer[] | undefined;
  #choices: Omit<LogScope, 'sources'> | undefined;
  #fault: Failure | undefined;
  #loaded = false;
  #sent: { scope?: LogScope; status?: TopicStatus; behind?: boolean } = {};
  #awaitingAck = false;
  #timer: NodeJS.Timeout | undefined;
  #choosing: NodeJS.Timeout | undefined;

  constructor(client: ClusterClient, query: LogsQuery, send: Send) {
    const { apiVersion, kind, name } = query;
    this.#client = client;
    this.#query = query;
    this.#namespace = query.namespace || client.namespace;
    this.#send = send;
    void watchPods(
      {
        client,
        signal: this.#stopper.signal,
        onContainers: (containers) => {
          [this.#containers, this.#fault] = [containers, undefined];
          if (!this.#choosing) this.#choosing = setTimeout(() => this.#choose(), GATHER_MS);
        },
        onFault: (failure) => {
          this.#fault = failure;
          this.#wake();
        },
      },
      { apiVersion, kind, name, namespace: this.#namespace },
    );
  }

  acknowledge(): void {
    this.#awaitingAck = false;
    this.#wake();
  }

  close(): void {
    this.#stopper.abort();
    for (const tail of [...this.#tails.values(), ...this.#draining]) tail.stop();
  }

  /** Makes the tails match the containers. */
  #choose(): void {
    this.#choosing = undefined;
    if (this.#stopper.signal.aborted) return;
    const { pod, container, previous, cursors = {} } = this.#query;
    const all = this.#containers ?? [];
    const matching = all.filter(
      (each) => (!pod || each.pod === pod) && (!container || each.container === container),
    );
    const chosen = chooseContainers(
      matching,
      previous ? 'previous' : 'latest',
      (id) => this.#tails.has(id) || id in cursors,
    );
    for (const [id, tail] of this.#tails) {
      if (chosen.some((each) => each.id === id)) continue;
      this.#tails.delete(id);
      this.#draining.add(tail);
      tail.drain();
    }
    for (const each of chosen) {
      const tail = this.#tails.get(each.id);
      if (tail) tail.update(each);
      else this.#start(each, chosen.length);
    }
    const containers = new Map(all.map(({ container: name, init }) => [name, { name, init }]));
    this.#choices = {
      pods: [...new Set(all.map((each) => each.pod))].sort().slice(0, LOG_LIMITS.pods),
      containers: [...containers.values()],
      matching: matching.length,
    };
    this.#wake();
  }

  #start(container: LoggedContainer, among: number): void {
    const { previous, sinceSeconds, cursors } = this.#query;
    const share = Math.floor(LOG_LIMITS.lines / among);
    const isNew = this.#choices !== undefined;
    const tail = new ContainerTail(container, {
      client: this.#client,
      namespace: this.#namespace,
      previous,
      sinceSeconds,
      cursor: cursors?.[container.id],
      history: sinceSeconds || isNew ? share : Math.min(share, LOG_LIMITS.tail),
      put: (chunk) => {
        this.#wake();
        return this.#outbox.put(chunk);
      },
      onStatus: () => this.#wake(),
    });
    this.#tails.set(container.id, tail);
    void tail.run().then(() => this.#draining.delete(tail));
  }

  #wake(): void {
    if (this.#awaitingAck || this.#timer) return;
    this.#timer = setTimeout(() => this.#flush(), this.#outbox.isFull ? FRAME_MS : GATHER_MS);
  }

  #flush(): void {
    this.#timer = undefined;
    if (this.#stopper.signal.aborted) return;
    const chunks = this.#outbox.take();
    const tails = [...this.#tails.values()];
    const sources = tails.map(({ status }) => status);
    const scope = this.#choices && { ...this.#choices, sources };
    const hasHistory = !!scope && tails.every(({ caughtUp }) => caughtUp);
    // The outbox of a log that the page cannot keep up with may never be empty.
    this.#loaded ||= hasHistory && (this.#outbox.isEmpty || this.#outbox.isBehind);
    const behind = this.#loaded && this.#outbox.isBehind;
    const status = this.#status();
    if (chunks.length === 0 && isDeepStrictEqual({ scope, status, behind }, this.#sent)) return;
    this.#awaitingAck = true;
    this.#send({ chunks, status, behind, ...(!isDeepStrictEqual(scope, this.#sent.scope) && { scope }) });
    this.#sent = { scope, status, behind };
  }

  #status(): TopicStatus {
    if (this.#fault) return { state: this.#choices ? 'stale' : 'failed', error: this.#fault.toBody() };
    return { state: this.#loaded ? 'live' : 'loading' };
  }
}

/** Sends the logs of a Pod, or of all Pods of a workload, those yet to come included. */
export function followLogs(client: ClusterClient, query: LogsQuery, send: Send): Subscription {
  return new LogFeed(client, query, send);
}
