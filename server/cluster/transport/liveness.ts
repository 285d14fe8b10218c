import { setTimeout as sleep } from 'node:timers/promises';
import type { Credential } from '#server/cluster/auth/credentials.ts';
import type { Connection } from './connection.ts';

/** The API server never queues this path, and any status will do: a refusal is an answer too. */
const PROBE_PATH = '/livez?exclude=etcd';
/** Time is counted in ticks, so that a stall of this process is not taken for the cluster's silence. */
const TICKS_FOR_AN_ANSWER = 8;
const TICKS_BEFORE_A_PROBE = 4;
/** An overloaded server is slow even to answer a probe, so each answer earns it this much patience. */
const TICKS_OF_CREDIT = 40;
const TICK_MS = 500;

/** Tells a server that hangs from a request that is slow, by asking it something that takes no work. */
export class Liveness {
  readonly #connection: Connection;
  readonly #tickMs: number;
  /** How many answers have come, to any request. */
  #answers = 0;
  #creditEnds = 0;
  readonly #waiting = new Set<() => void>();
  #watching = false;

  constructor(connection: Connection, tickMs = TICK_MS) {
    this.#connection = connection;
    this.#tickMs = tickMs;
  }

  /** Notes that the server has answered a request. */
  heard(): void {
    this.#answers++;
    this.#creditEnds = performance.now() + TICKS_OF_CREDIT * this.#tickMs;
  }

  /** Calls `onHang` if the server falls silent before the returned function says that the wait is over. */
  wait(credential: Credential, onHang: () => void): () => void {
    this.#waiting.add(onHang);
    if (!this.#watching) void this.#watch(credential);
    return () => void this.#waiting.delete(onHang);
  }

  async #watch(credential: Credential): Promise<void> {
    this.#watching = true;
    while (this.#waiting.size > 0) {
      const hangs = (await this.#staysSilent(TICKS_BEFORE_A_PROBE)) && (await this.#ignoresProbe(credential));
      if (!hangs) continue;
      for (const onHang of this.#waiting) onHang();
      this.#waiting.clear();
    }
    this.#watching = false;
  }

  async #ignoresProbe(credential: Credential): Promise<boolean> {
    let isAbandoned = false;
    const probe = this.#connection.open(credential, 'GET', PROBE_PATH, {});
    probe.on('response', (response) => {
      this.heard();
      response.on('error', () => {}).resume();
    });
    // An error is no silence, and the requests that wait will meet their own.
    probe.on('error', () => isAbandoned || this.#answers++);
    probe.on('socket', (socket) => socket.unref());
    probe.end();
    // The probe outlives the verdict: a late answer earns credit for the next request.
    setTimeout(() => {
      isAbandoned = true;
      probe.destroy();
    }, TICKS_OF_CREDIT * this.#tickMs).unref();
    const credit = (this.#creditEnds - performance.now()) / this.#tickMs;
    return this.#staysSilent(Math.max(TICKS_FOR_AN_ANSWER, credit));
  }

  async #staysSilent(ticks: number): Promise<boolean> {
    const answers = this.#answers;
    for (let tick = 0; tick < ticks; tick++) {
      await sleep(this.#tickMs, undefined, { ref: false });
      if (this.#answers !== answers || this.#waiting.size === 0) return false;
    }
    return true;
  }
}
