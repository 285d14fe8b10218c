import { z } from 'zod';
import { objectRef } from './common.ts';
import type { FailureBody } from './failure.ts';

/** How far a reader has come in one container's log. */
const logCursor = z.object({
  /** The container's restart count when it wrote these lines. */
  run: z.number().int(),
  /** The newest timestamp so far, or '' before the first line. */
  time: z.string().regex(/^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z)?$/),
  /** How many lines were read, from the first with that timestamp on. */
  count: z.number().int().nonnegative(),
});
export type LogCursor = z.infer<typeof logCursor>;

/** The object is a Pod, or a workload that has Pods. */
export const logsQuery = objectRef.extend({
  context: z.string().min(1),
  pod: z.string().optional(),
  container: z.string().optional(),
  previous: z.boolean().optional(),
  sinceSeconds: z.number().int().positive().optional(),
  /** Where to go on after a lost connection, by the id of each source. */
  cursors: z.record(z.string(), logCursor).optional(),
});
export type LogsQuery = z.infer<typeof logsQuery>;

export type LogColour = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';

export interface LogStyle {
  start: number;
  end: number;
  colour?: LogColour;
  bold?: boolean;
}

export interface LogLine {
  /** In UTC with nine decimals, so that it sorts as text. */
  time: string;
  /** Free of control characters, but for tabs. */
  text: string;
  styles?: LogStyle[];
  /** Kadastre says this, and not the container. */
  note?: boolean;
}

/** One container of one Pod. */
export interface LogSource {
  id: string;
  pod: string;
  container: string;
}

export interface LogChunk {
  source: LogSource;
  lines: LogLine[];
  /** After these lines. */
  cursor: LogCursor;
  /** The log has earlier lines than were asked for. */
  clipped?: boolean;
}

export interface LogSourceStatus extends LogSource {
  /** Why there is no log to read, such as "has not started: ImagePullBackOff". */
  absent?: string;
  error?: FailureBody;
}

export interface LogScope {
  /** What there is to choose from. */
  pods: string[];
  containers: { name: string; init: boolean }[];
  sources: LogSourceStatus[];
  /** How many containers match the query. Past the limit, that is more than `sources`. */
  matching: number;
}

export interface LogsNews {
  chunks?: LogChunk[];
  /** Sent when it changes. */
  scope?: LogScope;
  /** Lines are written faster than the page takes them, so newer ones wait in the cluster. */
  behind?: boolean;
}
