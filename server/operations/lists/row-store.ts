import { isDeepStrictEqual } from 'node:util';
import type { Column, TopicStatus, Row } from '#core/api/socket.ts';

export interface StoreObserver {
  rowChanged(uid: string, change: 'added' | 'modified' | 'removed'): void;
  columnsOrStatusChanged(): void;
}

/** The server's copy of one list. It tells its observers of real changes only. */
export class RowStore {
  readonly observers = new Set<StoreObserver>();
  readonly rows = new Map<string, Row>();
  columns: Column[] = [];
  status: TopicStatus = { state: 'loading' };
  healthGap = '';
  #health: ReadonlyMap<string, Row['health']> = new Map();

  put(row: Row): void {
    const known = this.rows.get(row.uid);
    const sameVersion = row.resourceVersion !== '' && known?.resourceVersion === row.resourceVersion;
    if (!sameVersion) this.#set(row, known ? 'modified' : 'added');
  }

  /** A row's health can change while its object does not, as when one of its Pods crashes. */
  setHealth(byUid: ReadonlyMap<string, Row['health']>, gap: string): void {
    if (gap !== this.healthGap) {
      this.healthGap = gap;
      for (const observer of this.observers) observer.columnsOrStatusChanged();
    }
    const uids = new Set([...this.#health.keys(), ...byUid.keys()]);
    this.#health = byUid;
    for (const uid of uids) {
      const row = this.rows.get(uid);
      if (row && !isDeepStrictEqual(row.health, byUid.get(uid))) this.#set(row, 'modified');
    }
  }

  #set(row: Row, change: 'added' | 'modified'): void {
    const health = this.#health.get(row.uid);
    this.rows.set(row.uid, health === row.health ? row : { ...row, health });
    for (const observer of this.observers) observer.rowChanged(row.uid, change);
  }

  remove(uid: string): void {
    if (!this.rows.delete(uid)) return;
    for (const observer of this.observers) observer.rowChanged(uid, 'removed');
  }

  keepOnly(uids: ReadonlySet<string>): void {
    for (const uid of this.rows.keys()) if (!uids.has(uid)) this.remove(uid);
  }

  hasColumns(columns: Column[]): boolean {
    return isDeepStrictEqual(columns, this.columns);
  }

  /** Drops the rows if the columns change, since their cells no longer fit. */
  setColumns(columns: Column[]): void {
    if (this.hasColumns(columns)) return;
    this.keepOnly(new Set());
    this.columns = columns;
    for (const observer of this.observers) observer.columnsOrStatusChanged();
  }

  setStatus(status: TopicStatus): void {
    if (isDeepStrictEqual(status, this.status)) return;
    this.status = status;
    for (const observer of this.observers) observer.columnsOrStatusChanged();
  }
}
