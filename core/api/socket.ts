import { z } from 'zod';
import { kindRef, objectRef } from './common.ts';
import type { FailureBody } from './failure.ts';
import { type Health, type ProblemReport, problemScope } from './health.ts';
import { type LogsNews, logsQuery } from './logs.ts';
import type { ObjectView } from './object.ts';
import type { Fight, TimelineEntry } from './timeline.ts';

const listQuery = kindRef.extend({
  context: z.string().min(1),
  /** Absent for every namespace, and ignored for a kind that has none. */
  namespace: z.string().optional(),
  labelSelector: z.string().optional(),
  fieldSelector: z.string().optional(),
});
export type ListQuery = z.infer<typeof listQuery>;

const objectQuery = objectRef.extend({ context: z.string().min(1) });

/** With no name, the whole namespace. */
const timelineQuery = objectQuery.partial({ apiVersion: true, kind: true, name: true });

/** What a tab can follow over its socket, and how it asks for each. */
const topic = z.discriminatedUnion('topic', [
  z.object({ topic: z.literal('list'), query: listQuery }),
  z.object({ topic: z.literal('object'), query: objectQuery }),
  z.object({ topic: z.literal('alerts'), query: z.object({ context: z.string().min(1) }) }),
  z.object({ topic: z.literal('logs'), query: logsQuery }),
  z.object({ topic: z.literal('timeline'), query: timelineQuery }),
  z.object({ topic: z.literal('problems'), query: problemScope.extend({ context: z.string().min(1) }) }),
]);

/** What each topic sends. A status alone must be a valid update: it is how a subscription is refused. */
interface Updates {
  alerts: AlertsUpdate;
  list: ListUpdate;
  object: ObjectUpdate;
  logs: LogsNews & { status: TopicStatus };
  problems: ProblemsUpdate;
  /** Each update says that there may be new entries. */
  timeline: { status: TopicStatus };
}

export type Topic = z.infer<typeof topic>['topic'];
export type TopicQuery<Name extends Topic> = {
  [Each in z.infer<typeof topic> as Each['topic']]: Each['query'];
}[Name];
export type TopicUpdate<Name extends Topic> = Updates[Name];

const id = z.number().int();

export const clientMessage = z.union([
  z.object({ type: z.literal('subscribe'), id }).and(topic),
  z.object({ type: z.literal('unsubscribe'), id }),
  /** A subscription's next update waits for this, so nothing piles up in front of a slow browser. */
  z.object({ type: z.literal('ack'), id }),
]);
export type ClientMessage = z.infer<typeof clientMessage>;

export type ServerMessage =
  | { type: 'heartbeat' }
  | { type: 'update'; id: number; update: TopicUpdate<Topic> };

/** The server's end of one tab's subscription to a topic. */
export interface Subscription {
  /** Lets the next update come. */
  acknowledge(): void;
  close(): void;
}

export interface TopicStatus {
  /** Data arrives while `loading`. `stale` data is the last that is known, and `error` says why. */
  state: 'loading' | 'live' | 'stale' | 'failed';
  error?: FailureBody;
  /** It cannot be watched, so it is read again at intervals. */
  polled?: boolean;
}

export interface ObjectUpdate {
  /** Those since the last update, oldest first. Null says that there is no such object, or no longer. */
  versions?: (ObjectView | null)[];
  status: TopicStatus;
}

/** Each update replaces the last. While `loading`, more problems may be found: none so far does not mean none. */
export interface ProblemsUpdate extends Partial<ProblemReport> {
  /** How many there are, as `problems` holds only the worst 500. */
  total?: number;
  status: TopicStatus;
}

/** What the record shows to be wrong now, anywhere in the cluster. Each update replaces the last. */
export interface AlertsUpdate {
  fights?: Fight[];
  /** The writes that undid the user's fixes, each with only those fields. To revert one is to apply the fix again. */
  reverted?: TimelineEntry[];
  status: TopicStatus;
}

export interface Column {
  name: string;
  /** An OpenAPI type, or "date". */
  type: string;
  description: string;
  /** Whether kubectl keeps it for `-o wide`. */
  wide: boolean;
}

export type Cell = string | number;

/** All that a list knows of an object. It has no annotations, which can hold a Secret's values. */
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
  /** The object itself is paused, not just something above it. */
  paused?: boolean;
  /** Set only if it, or something below it such as a Pod, needs attention. */
  health?: Pick<Health, 'state' | 'label' | 'message'>;
  /** The raw names of all who have written to it. */
  managers: string[];
  /** The plain names of those who own more than its status. */
  owners: string;
  cells: Cell[];
}

/** What changed since the last update. `live` is sent only once every row has been. */
export interface ListUpdate {
  columns?: Column[];
  rows?: Row[];
  removed?: string[];
  status?: TopicStatus;
  /** Why a row with no `health` may still need attention. Empty once there is no such reason. */
  healthGap?: string;
}
