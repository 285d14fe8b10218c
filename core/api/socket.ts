import { z } from 'zod';
import { kindRef } from './common.ts';
import type { FailureBody } from './failure.ts';

const listQuery = kindRef.extend({
  context: z.string().min(1),
  /** Absent for every namespace, and ignored for a kind that has none. */
  namespace: z.string().optional(),
  labelSelector: z.string().optional(),
  fieldSelector: z.string().optional(),
});
export type ListQuery = z.infer<typeof listQuery>;

const id = z.number().int();

export const clientMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('subscribe'), id, query: listQuery }),
  z.object({ type: z.literal('unsubscribe'), id }),
  /** A list's next update waits for this, so nothing piles up in front of a slow browser. */
  z.object({ type: z.literal('ack'), id }),
]);
export type ClientMessage = z.infer<typeof clientMessage>;

export interface Column {
  name: string;
  /** An OpenAPI type, or "date". */
  type: string;
  description: string;
  /** Whether kubectl keeps it for `-o wide`. */
  wide: boolean;
}

export type Cell = string | number;

/** All that a list knows of an object. Annotations stay behind: they can hold a Secret's values. */
export interface Row {
  uid: string;
  name: string;
  namespace?: string;
  resourceVersion: string;
  /** Milliseconds since the epoch, as is `printedAt`. */
  createdAt?: number;
  /** When the cluster wrote the cells, which is what a cell such as "5m" counts back from. */
  printedAt: number;
  deleting?: boolean;
  /** A switch on the object itself is on. */
  paused?: boolean;
  /** The raw names of all who have written to it. */
  managers: string[];
  /** The plain names of those who own more than its status. */
  owners: string;
  cells: Cell[];
}

export interface ListStatus {
  /** Rows arrive while `loading`. `stale` rows are the last known ones, and `error` says why. */
  state: 'loading' | 'live' | 'stale' | 'failed';
  error?: FailureBody;
  /** The list cannot be watched, so it is read again at intervals. */
  polled?: boolean;
}

/** What changed since the last update. `live` is sent only once every row has been. */
export interface ListUpdate {
  columns?: Column[];
  rows: Row[];
  removed: string[];
  status?: ListStatus;
}

export type ServerMessage = { type: 'heartbeat' } | { type: 'update'; id: number; update: ListUpdate };
