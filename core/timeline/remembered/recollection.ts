import type { TimelineEntry } from '#core/api/timeline.ts';

/** What something other than the record remembers. It may tell of a write that another entry tells too. */
export interface Recollection {
  entry: TimelineEntry;
  /** That write was made between these times, in milliseconds. By default they are those of the entry. */
  earliest?: number;
  latest?: number;
  /** The manager that would have made it, if the entry names none. */
  by?: string;
  /** For a run of a reconciler, whose entry is on the reconciler: the uids of the objects that it may have written. */
  members?: string[];
}
