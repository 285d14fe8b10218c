import type { Column, ListUpdate, Row, TopicStatus } from '#core/api/socket.ts';
import type { RowStore, StoreObserver } from './row-store.ts';

/** Few enough for a browser to take in without dropping a frame. */
export const ROWS_PER_UPDATE = 2500;
const BATCH_MS = 100;

/**
 * One reader's place in a list. It queues no updates: it notes which rows the reader lacks and sends their
 * latest state once the last update is acknowledged. So its size is bounded by the list, however slow the reader.
 */
export class Feed implements StoreObserver {
  readonly #store: RowStore;
  readonly #send: (update: ListUpdate) => void;
  /** The rows to send, each with whether the reader holds an older state of it. */
  readonly #pending = new Map<string, boolean>();
  #sentColumns: Column[] | undefined;
  #sentStatus: TopicStatus | undefined;
  #sentHealthGap = '';
  #awaitingAck = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(store: RowStore, send: (update: ListUpdate) => void) {
    this.#store = store;
    this.#send = send;
    for (const uid of store.rows.keys()) this.#pending.set(uid, false);
    store.observers.add(this);
    this.#schedule();
  }

  rowChanged(uid: string, change: 'added' | 'modified' | 'removed'): void {
    const held = this.#pending.get(uid) ?? change !== 'added';
    if (change === 'removed' && !held) this.#pending.delete(uid);
    else this.#pending.set(uid, held);
    this.#schedule();
  }

  columnsOrStatusChanged(): void {
    this.#schedule();
  }

  acknowledge(): void {
    this.#awaitingAck = false;
    this.#schedule();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#store.observers.delete(this);
  }

  #schedule(): void {
    if (this.#awaitingAck || this.#timer || !this.#hasNews()) return;
    const hurry = this.#sentStatus === undefined || this.#pending.size >= ROWS_PER_UPDATE;
    this.#timer = setTimeout(() => this.#flush(), hurry ? 0 : BATCH_MS);
  }

  #hasNews(): boolean {
    const { status, healthGap } = this.#store;
    return (
      this.#pending.size > 0 ||
      healthGap !== this.#sentHealthGap ||
      (status !== this.#sentStatus && status.state !== 'loading')
    );
  }

  #flush(): void {
    const { columns, rows, status, healthGap } = this.#store;
    const update: ListUpdate & { rows: Row[]; removed: string[] } = { rows: [], removed: [] };
    for (const uid of this.#pending.keys()) {
      if (update.rows.length + update.removed.length === ROWS_PER_UPDATE) break;
      this.#pending.delete(uid);
      const row = rows.get(uid);
      if (row) update.rows.push(row);
      else update.removed.push(uid);
    }
    if (columns !== this.#sentColumns) update.columns = this.#sentColumns = columns;
    if (healthGap !== this.#sentHealthGap) update.healthGap = this.#sentHealthGap = healthGap;
    const catchingUp = status.state === 'loading' || (status.state === 'live' && this.#pending.size > 0);
    if (status !== this.#sentStatus && !catchingUp) update.status = this.#sentStatus = status;
    this.#timer = undefined;
    this.#awaitingAck = true;
    this.#send(update);
  }
}
