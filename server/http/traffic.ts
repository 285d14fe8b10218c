import { EventEmitter } from 'node:events';

/** One answered API request. Its route is a name from the route table, never a path that was sent. */
export interface Answered {
  route: string;
  status: number;
  ms: number;
  context?: string;
  user?: string;
}

/** What the server is doing, for the log, the metrics and a graceful end. */
export class Traffic extends EventEmitter<{ answered: [Answered] }> {
  /** False once new requests should go to another replica. */
  ready = true;
  readonly #work = new Set<Promise<unknown>>();

  track<Result>(work: Promise<Result>): Promise<Result> {
    this.#work.add(work);
    return work.finally(() => this.#work.delete(work));
  }

  async finished(): Promise<void> {
    while (this.#work.size > 0) await Promise.allSettled(this.#work);
  }
}
