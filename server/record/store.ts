import type { ObjectRef } from '#core/api/common.ts';
import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import type { Json } from '#core/json/value.ts';

/** One object, whatever its API version and uid, or a whole namespace. */
export type Scope = { object: ObjectRef } | { namespace: string };

export interface RecordQuery {
  limit: number;
  /** The id of an entry. Only older ones are wanted, and if it is not in the record there are none. */
  before?: string;
  /** RFC 3339. Nothing older is wanted. */
  since?: string;
  matches?: (entry: TimelineEntry) => boolean;
}

export interface RecordPage {
  /** Newest first. Those of one time are in the reverse of the order in which they were appended. */
  entries: TimelineEntry[];
  more: boolean;
}

/**
 * What has been recorded of one cluster. Nothing here fails: trouble costs history, and shows in `warnings`.
 * A read sees all that was written before it. Give it no Secret's value, nor a hash of one.
 */
export interface RecordStore {
  /** Whether its folder is known. That is named after the cluster, which must have answered once. */
  isFound(): Promise<boolean>;
  /** An entry whose id is already there is left out. */
  append(entries: readonly TimelineEntry[]): void;
  /** With no scope, all namespaces and what is outside them. */
  read(scope: Scope | undefined, query: RecordQuery): Promise<RecordPage>;
  /** Says that no change between these times was missed. Call it again with a later `to` as time passes. */
  cover(scope: Scope, from: string, to: string): void;
  /**
   * When the scope was not covered, up to `now`, newest first. A namespace's cover counts for its objects.
   * `liveSince` covers the time from then until `now`, for this answer alone: a watch may yet turn out to be dead.
   */
  gaps(scope: Scope, now?: Date, liveSince?: Date): Promise<Gap[]>;
  /** Keeps what the recorder needs to go on after a restart, such as an object's last version. `undefined` forgets it. */
  keep(shelf: string, key: string, value: Json | undefined): void;
  /** All that is kept on a shelf, by key. The limits on size and age may have taken some. */
  kept(shelf: string): Promise<Map<string, Json>>;
  /** Resolves once other processes can read what was written. That happens by itself within a second. */
  flush(): Promise<void>;
  warnings(): string[];
}
