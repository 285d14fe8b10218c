import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { KindRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { TopicStatus } from '#core/api/socket.ts';
import type { Unread } from '#core/api/survey.ts';
import type { Fight } from '#core/api/timeline.ts';
import { diagnose } from '#core/health/health.ts';
import { type Findings, withProblems } from '#core/health/problems.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { backOff } from '#core/list/back-off.ts';
import { refOf } from '#core/object/identity.ts';
import { labelSelectorText } from '#core/object/selectors.ts';
import { podCountsOf } from '#core/readiness/workloads.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { problemsOfFights } from '#core/timeline/fight-problems.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { collectionPath } from '#server/cluster/resources/objects.ts';
import { isRefusal, itemsOf, PACE, Reflector } from '#server/cluster/resources/reflector.ts';
import { assertNamespace, CONCURRENT_KINDS } from '#server/cluster/resources/scan.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';
import { trackFights } from './fights.ts';
import {
  BUILT_IN,
  customKinds,
  FINALIZED,
  inScope,
  isCustom,
  type Kind,
  namespaceFor,
  POD,
  REPLICA_SET,
  WORKLOADS,
} from './kinds.ts';
import { Picture } from './picture.ts';
import type { Source } from './source.ts';

/** The other custom kinds are listed once in each sweep. */
const MOST_CUSTOM_WATCHES = 24;
const SWEEP_MS = 60_000;
/** Each refusal is a line in the cluster's audit log, so a forbidden kind is asked for in few of the sweeps. */
const SWEEPS_TO_ASK_AGAIN = 10;
const MOST_SCOUTS = 8;
const HEAD_START_MS = 1000;
const BATCH_MS = 100;
/** A grace period ends with no event. */
const TICK_MS = 2000;
/** A page of whole Pods takes ten times the memory of a page of rows. */
const WHOLE_OBJECTS = { ...PACE, page: 500 };

export interface Scope {
  namespace?: string;
  /** For a kind that has no namespace, and so no Pods below it. */
  only?: KindRef;
}

export interface Snapshot extends Findings {
  unread: Unread[];
  status: TopicStatus;
}

type Observer = (snapshot: Snapshot) => void;

/** Keeps the problems of one scope up to date. */
class Tracker {
  readonly observers = new Set<Observer>();
  snapshot: Snapshot | undefined;
  readonly #client: ClusterClient;
  readonly #namespace: string | undefined;
  readonly #picture = new Picture(() => this.#schedule());
  readonly #stopper = new AbortController();
  readonly #watches = new Map<Source, AbortController>();
  readonly #ticker = setInterval(() => this.#schedule(), TICK_MS);
  #timer: NodeJS.Timeout | undefined;
  #batchMs = BATCH_MS;
  #fights: Fight[] = [];
  #swept = false;
  #sweepFailure: Failure | undefined;

  constructor(client: ClusterClient, { namespace, only }: Scope) {
    this.#client = client;
    this.#namespace = namespace;
    // Each request under way listens to it, and Node would print a warning at the eleventh.
    setMaxListeners(0, this.#stopper.signal);
    trackFights(client, this.#stopper.signal, (fights) => {
      this.#fights = fights.filter(({ object }) => !namespace || object.namespace === namespace);
      this.#schedule();
    });
    if (only) {
      this.#swept = true;
      this.#watch(only);
    } else void this.#run();
  }

  stop(): void {
    this.#stopper.abort();
    for (const watch of this.#watches.values()) watch.abort();
    clearInterval(this.#ticker);
    clearTimeout(this.#timer);
  }

  async #run(): Promise<void> {
    await Promise.race([this.#scoutAhead(), this.#wait(HEAD_START_MS)]);
    for (const kind of inScope(BUILT_IN, this.#namespace)) this.#watch(kind);
    for (let round = 0, failures = 0; !this.#stopper.signal.aborted; round++) {
      try {
        await this.#sweep(round % SWEEPS_TO_ASK_AGAIN === 0);
        this.#sweepFailure = undefined;
      } catch (error) {
        this.#sweepFailure = isFailure(error) ? error : new Failure('internal', String(error));
      }
      this.#swept = true;
      this.#schedule();
      failures = this.#sweepFailure ? failures + 1 : 0;
      await this.#wait(failures > 0 ? backOff(failures) : SWEEP_MS);
    }
  }

  #watch(kind: Kind): void {
    const source = this.#picture.sourceOf(kind);
    if (this.#watches.has(source) || this.#stopper.signal.aborted) return;
    const stopper = new AbortController();
    this.#watches.set(source, stopper);
    const collection = { ...kind, namespace: namespaceFor(kind, this.#namespace) };
    void new Reflector(this.#client, collection, source, stopper.signal, WHOLE_OBJECTS).run();
  }

  /** Reading every Pod takes seconds. So the workloads come first, and with them the Pods of a few that are not well. */
  async #scoutAhead(): Promise<void> {
    const scouts: Promise<unknown>[] = [];
    const onListed = (workload: JsonObject): void => {
      if (
        scouts.length < MOST_SCOUTS &&
        diagnose(workload)?.state !== 'healthy' &&
        podCountsOf(workload)?.wanted
      )
        // The watches that follow report any fault.
        scouts.push(Promise.allSettled([REPLICA_SET, POD].map((kind) => this.#scout(kind, workload))));
    };
    const read = (kind: Kind): Promise<void> =>
      new Promise((onSettled) => {
        Object.assign(this.#picture.sourceOf(kind), { onListed, onSettled });
        this.#watch(kind);
      });
    await Promise.all(WORKLOADS.map(read));
    await Promise.all(scouts);
  }

  async #scout(kind: Kind, workload: JsonObject): Promise<void> {
    const source = this.#picture.sourceOf(kind);
    if (source.listed) return;
    const { body } = await this.#client.request({
      path: await collectionPath(this.#client, kind, refOf(workload).namespace),
      // From the API server's cache, which spares etcd a scan of the namespace.
      query: {
        labelSelector: labelSelectorText(objectAt(workload, 'spec', 'selector')),
        resourceVersion: '0',
      },
      signal: this.#stopper.signal,
    });
    // What a list has brought by now may be newer.
    if (!source.listed) source.put(itemsOf(body, kind));
  }

  /** Lists the kinds that have no watch, and gives one to those that most deserve it. */
  async #sweep(askAgain: boolean): Promise<void> {
    const client = successorOf(this.#client);
    const { signal } = this.#stopper;
    if (this.#namespace) await assertNamespace(client, this.#namespace, signal);
    const custom = await customKinds(client);
    this.#picture.undiscovered = custom.unread;
    const current = inScope([...custom.kinds, ...FINALIZED], this.#namespace).map((kind) =>
      this.#picture.sourceOf(kind),
    );
    for (const source of this.#picture.forgetAllBut(current)) {
      this.#watches.get(source)?.abort();
      this.#watches.delete(source);
    }

    const due = current.filter(
      (source) => !this.#watches.has(source) && (askAgain || source.failure?.code !== 'forbidden'),
    );
    await pMap(due, (source) => source.list(client, this.#namespace, signal), {
      concurrency: CONCURRENT_KINDS,
      signal,
    });

    const merit = ({ kind, size, cutShort }: Source): number =>
      (reconcilerTypeOf(kind) ? 2 : 0) + (size > 0 && !cutShort ? 1 : 0);
    const roomForAll = custom.kinds.length <= MOST_CUSTOM_WATCHES;
    const room = MOST_CUSTOM_WATCHES - [...this.#watches.keys()].filter(({ kind }) => isCustom(kind)).length;
    const deserving = due
      .filter(
        (source) =>
          isCustom(source.kind) && !source.failure && (merit(source) > 0 || (roomForAll && !source.cutShort)),
      )
      .toSorted((a, b) => merit(b) - merit(a));
    for (const { kind } of deserving.slice(0, room)) this.#watch(kind);
  }

  #status(): TopicStatus {
    const watched = [...this.#watches.keys()];
    const total = this.#swept ? this.#picture.totalFailure() : undefined;
    const broken = watched.find(
      ({ kind, failure }) => failure && !isRefusal(failure) && !isCustom(kind),
    )?.failure;
    const failure = total ?? this.#sweepFailure ?? broken;
    if (failure)
      return { state: watched.some(({ size }) => size > 0) ? 'stale' : 'failed', error: failure.toBody() };
    if (!this.#swept || watched.some(({ settled }) => !settled)) return { state: 'loading' };
    return watched.some(({ polled }) => polled) ? { state: 'live', polled: true } : { state: 'live' };
  }

  #schedule(): void {
    if (this.#stopper.signal.aborted) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const started = performance.now();
      const status = this.#status();
      const findings = withProblems(
        this.#picture.findings(Date.now(), status.state === 'loading'),
        problemsOfFights(this.#fights),
      );
      this.snapshot = { ...findings, unread: this.#picture.unread(), status };
      for (const observer of this.observers) observer(this.snapshot);
      // When thousands of Pods fail at once, judging them must leave time for the rest of the server.
      this.#batchMs = Math.max(BATCH_MS, 4 * (performance.now() - started));
    }, this.#batchMs);
  }

  async #wait(ms: number): Promise<void> {
    // This rejects only when the tracker stops.
    await sleep(ms, undefined, { signal: this.#stopper.signal }).catch(() => {});
  }
}

const trackers = new WeakMap<ClusterClient, Map<string, Tracker>>();

/** What is being followed through this client anyway, each scope's worst last. It takes no request, and is no proof that there is no more. */
export const knownProblems = (client: ClusterClient): Findings['problems'] =>
  [...(trackers.get(client)?.values() ?? [])].flatMap(
    ({ snapshot }) => snapshot?.problems.toReversed() ?? [],
  );

/** All who track one scope through one client share its watches, until the last one calls what this returns. */
export function track(client: ClusterClient, scope: Scope, observer: Observer): () => void {
  const key = JSON.stringify([scope.namespace, scope.only]);
  const all = trackers.get(client) ?? new Map<string, Tracker>();
  const tracker = all.get(key) ?? new Tracker(client, scope);
  trackers.set(client, all.set(key, tracker));
  tracker.observers.add(observer);
  if (tracker.snapshot) observer(tracker.snapshot);
  return () => {
    if (!tracker.observers.delete(observer) || tracker.observers.size > 0) return;
    tracker.stop();
    all.delete(key);
  };
}
