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

  put(row: Row): void {
    const known = this.rows.get(row.uid);
    const sameVersion = row.resourceVersion !== '' && known?.resourceVersion === row.resourceVersion;
    if (sameVersion) return;
    this.rows.set(row.uid, row);
    for (const observer of this.observers) observer.rowChanged(row.uid, known ? 'modified' : 'added');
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
