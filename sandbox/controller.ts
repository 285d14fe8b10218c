import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { type Collection, itemsOf, Reflector, type Sink } from '#server/cluster/resources/reflector.ts';
import { type Log, messageOf } from './log.ts';

/** What a simulated controller runs with. It ends when the signal fires. */
export interface Runtime {
  client: ClusterClient;
  signal: AbortSignal;
  log: Log;
}

/** May return the milliseconds after which it wants to see the object again. */
export type Reconcile = (object: JsonObject, deleted: boolean) => Promise<number | undefined>;

export interface Controller {
  revisitAll(): void;
}

interface Item {
  object: JsonObject;
  deleted: boolean;
  /** Resolves when this object's queued reconciles have ended. */
  turns: Promise<void>;
  waiting?: boolean;
  timer?: NodeJS.Timeout;
}

const RETRY_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Calls `reconcile` with the newest state of each object that changes, never twice at once for one object. */
export function runController(runtime: Runtime, collection: Collection, reconcile: Reconcile): Controller {
  const items = new Map<string, Item>();

  function enqueue(item: Item): void {
    if (item.waiting) return;
    item.waiting = true;
    item.turns = item.turns.then(() => takeTurn(item));
  }

  async function takeTurn(item: Item): Promise<void> {
    item.waiting = false;
    clearTimeout(item.timer);
    if (runtime.signal.aborted) return;
    const delay = await reconcile(item.object, item.deleted).catch((error: unknown) => {
      if (isFailure(error, 'unavailable', 'conflict')) return RETRY_MS;
      if (!isFailure(error, 'not-found') && !runtime.signal.aborted) {
        runtime.log(`A simulated controller failed: ${messageOf(error)}`);
      }
      return undefined;
    });
    if (delay === undefined || item.deleted) return;
    item.timer = setTimeout(enqueue, Math.min(delay, LONGEST_TIMER_MS), item).unref();
  }

  void follow(runtime, collection, (object, deleted) => {
    const uid = uidOf(object);
    const item = Object.assign(items.get(uid) ?? { turns: Promise.resolve() }, { object, deleted });
    if (deleted) items.delete(uid);
    else items.set(uid, item);
    enqueue(item);
  });
  return { revisitAll: () => items.forEach(enqueue) };
}

/** Tells of every object of a collection, then of each change. After a fault it tells of them all again. */
export function follow(
  { client, signal }: Runtime,
  collection: Collection,
  onChange: (object: JsonObject, deleted: boolean) => void,
): Promise<void> {
  const sink: Sink = {
    onPage: (page) => itemsOf(page, collection).forEach((object) => onChange(object, false)),
    onEvent: ({ type, object }) => {
      if (type !== 'BOOKMARK') onChange(object, type === 'DELETED');
    },
  };
  return new Reflector(client, collection, sink, signal).run();
}
