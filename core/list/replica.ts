import { Failure } from '#core/api/failure.ts';
import type { Column, TopicStatus, ListUpdate, Row } from '#core/api/socket.ts';

export interface ListSnapshot {
  columns: readonly Column[];
  /** In order of arrival. A row keeps its identity until its object changes. */
  rows: readonly Row[];
  /** Every manager that a row has had. It keeps its identity until there is a new one. */
  managers: ReadonlySet<string>;
  state: TopicStatus['state'];
  error?: Failure;
  polled?: boolean;
  healthGap?: string;
}

export const NO_ROWS_YET: ListSnapshot = { columns: [], rows: [], managers: new Set(), state: 'loading' };

/** A browser's copy of a list, which outlives the connection that feeds it. */
export class Replica {
  snapshot = NO_ROWS_YET;
  readonly #rows = new Map<string, Row>();
  /** Rows from before an interruption that have not been sent again. They may have been deleted in the gap. */
  #unconfirmed = new Set<string>();

  apply({ columns, rows = [], removed = [], status, healthGap }: ListUpdate): void {
    for (const uid of removed) this.#rows.delete(uid);
    let { managers } = this.snapshot;
    for (const row of rows) {
      if (!row.managers.every((each) => managers.has(each)))
        managers = new Set([...managers, ...row.managers]);
      this.#rows.set(row.uid, row);
      this.#unconfirmed.delete(row.uid);
    }
    const unreachable = status?.error?.code === 'unavailable' && this.#unconfirmed.size > 0;
    const state = unreachable ? 'stale' : status?.state;
    if (state === 'live' || state === 'failed') {
      for (const uid of this.#unconfirmed) this.#rows.delete(uid);
      this.#unconfirmed.clear();
    }
    this.snapshot = {
      ...this.snapshot,
      columns: columns ?? this.snapshot.columns,
      rows: [...this.#rows.values()],
      managers,
      healthGap: healthGap ?? this.snapshot.healthGap,
    };
    if (!status || !state) return;
    const error = status.error && new Failure(status.error.code, status.error.message);
    this.snapshot = { ...this.snapshot, state, error, polled: status.polled };
  }

  startOver(): void {
    this.#unconfirmed = new Set(this.#rows.keys());
    // A new feed speaks of a gap only if it has one.
    this.snapshot = { ...this.snapshot, healthGap: undefined };
  }

  interrupt(error: Failure): void {
    this.startOver();
    this.snapshot = { ...this.snapshot, state: this.#rows.size > 0 ? 'stale' : 'failed', error };
  }
}
