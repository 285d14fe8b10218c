import { LRUCache } from 'lru-cache';
import type { ClusterClient } from '#server/cluster/client.ts';

const AT_ONCE = 2;
const MOST_ENTRIES = 500;
/** A caller that does not wait is told of a failure for so long, and then the work is tried again. */
const FAILURE_MS = 30_000;

const waiting: (() => void)[] = [];
let running = 0;

/** Runs few tasks at once, since each starts programs. A task must not wait for another. */
export async function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
  if (running < AT_ONCE) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await task();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

interface Entry<Value> {
  promise: Promise<Value>;
  settled?: PromiseSettledResult<Value>;
}

export interface Work<Value> {
  client: ClusterClient;
  /** All that the result depends on. */
  key: string;
  run: () => Promise<Value>;
  /** For a result that also depends on the time, as a branch's commit does. */
  maxAgeMs?: number;
}

export interface WorkCache<Value> {
  /** Callers share one run. One that has failed is tried again. */
  get(work: Work<Value>): Promise<Value>;
  /** The result or the failure, if there is one yet. If not, the work goes on in the background. */
  ifDone(work: Work<Value>): Value | undefined;
}

const clientIds = new WeakMap<ClusterClient, string>();

/**
 * Results are kept for each client apart, and for all of them together up to `maxSize`.
 * `maxAgeOf` is for a result that itself shows that it will go out of date.
 */
export function createWorkCache<Value>(
  maxSize: number,
  sizeOf: (value: Value) => number,
  maxAgeOf?: (value: Value) => number | undefined,
): WorkCache<Value> {
  const entries = new LRUCache<string, Entry<Value>>({ max: MOST_ENTRIES, maxSize });

  function entryOf({ client, key, run, maxAgeMs }: Work<Value>, retry: boolean): Entry<Value> {
    const clientId = clientIds.get(client) ?? crypto.randomUUID();
    clientIds.set(client, clientId);
    const id = `${clientId} ${key}`;
    const kept = entries.get(id);
    if (kept && !(retry && kept.settled?.status === 'rejected')) return kept;

    const promise = run();
    entries.set(id, { promise }, { size: 1 });
    void Promise.allSettled([promise]).then(([settled]) => {
      const isDone = settled.status === 'fulfilled';
      const size = isDone ? Math.min(maxSize, 1 + sizeOf(settled.value)) : 1;
      const ttl = isDone ? (maxAgeMs ?? maxAgeOf?.(settled.value)) : FAILURE_MS;
      return entries.set(id, { promise, settled }, { size, ttl });
    });
    return { promise };
  }

  return {
    get: (work) => entryOf(work, true).promise,
    ifDone(work) {
      const { settled } = entryOf(work, false);
      if (settled?.status === 'rejected') throw settled.reason;
      return settled?.value;
    },
  };
}
