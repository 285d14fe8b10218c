import { setTimeout as sleep } from 'node:timers/promises';
import type { Credential } from '#server/cluster/auth/credentials.ts';
import type { Connection } from './connection.ts';

/** The API server never queues this path, and any status will do: a refusal is an answer too. */
const PROBE_PATH = '/livez?exclude=etcd';
/** Time is counted in ticks, so that a stall of this process is not taken for the cluster's silence. */
const TICKS_FOR_AN_ANSWER = 8;
const TICKS_BEFORE_A_PROBE = 4;
const TICK_MS = 500;

/** Tells a server that hangs from a request that is slow, by asking it something that takes no work. */
export class Liveness {
  readonly #connection: Connection;
  readonly #tickMs: number;
  /** How many answers have come, to any request. */
  #answers = 0;
  readonly #waiting = new Set<() => void>();
  #watching = false;

  constructor(connection: Connection, tickMs = TICK_MS) {
    this.#connection = connection;
    this.#tickMs = tickMs;
  }

  /** Calls `onHang` if the server falls silent before the returned function says that the wait is over. */
  wait(credential: Credential, onHang: () => void): (outcome: { answered: boolean }) => void {
    this.#waiting.add(onHang);
    if (!this.#watching) void this.#watch(credential);
    return ({ answered }) => {
      this.#waiting.delete(onHang);
      if (answered) this.#answers++;
    };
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
    const probe = this.#connection.open(credential, 'GET', PROBE_PATH, {});
    probe.on('response', (response) => {
      this.#answers++;
      response.on('error', () => {}).resume();
    });
    // An error is no silence, and the requests that wait will meet their own.
    probe.on('error', () => this.#answers++);
    probe.on('socket', (socket) => socket.unref());
    probe.end();
    const ignored = await this.#staysSilent(TICKS_FOR_AN_ANSWER);
    probe.destroy();
    return ignored;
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
