import { z } from 'zod';
import { fieldPath, json, objectRef, owner, pointer, type RouteContract } from './common.ts';
import { unread } from './survey.ts';

const time = z.string().describe('RFC 3339');

export const fieldChange = z.object({
  pointer,
  path: fieldPath,
  before: json.optional().describe('Absent if the field was added, or its value is withheld'),
  after: json.optional().describe('Absent if the field was removed, or its value is withheld'),
  withheld: z
    .enum(['secret', 'size'])
    .optional()
    .describe("Why there are no values: they are a Secret's, or too large to keep"),
  op: z.enum(['add', 'replace', 'remove', 'reorder']),
  through: z.array(json).optional().describe('In a folded entry, the values between `before` and `after`'),
});
export type FieldChange = z.infer<typeof fieldChange>;

export const timelineEntry = z.object({
  id: z.string().describe('The same at every reading'),
  object: objectRef,
  uid: z.string(),
  time,
  from: time.optional().describe('With this, the entry covers a span: folded steps, or a gap'),
  event: z
    .enum(['changed', 'created', 'deleted', 'paused', 'resumed', 'note'])
    .describe('A `note` changed no field that is known, such as a Kubernetes Event or a deploy'),
  origin: z
    .enum(['recorded', 'rollout', 'release', 'reconciler', 'git', 'event', 'owners'])
    .describe(
      'What remembers it: Kadastre, a ReplicaSet or ControllerRevision, Helm, a status, Git, an Event, managedFields',
    ),
  manager: z.string().optional().describe('Absent where the writer cannot be known'),
  writer: owner.omit({ time: true }).optional().describe('The whole of its entry in managedFields'),
  resourceVersion: z.string().optional().describe('Of the version that a recorded write made'),
  revision: z.number().optional().describe('The revision of a workload or of a Helm release'),
  rollback: z
    .number()
    .optional()
    .describe('The revision to roll back to for this template, unless it is current'),
  release: z
    .object({ revision: z.number(), since: z.array(fieldChange) })
    .optional()
    .describe('A past revision of a Helm release, with all that later ones changed in this object'),
  commit: z.object({ id: z.string(), subject: z.string().optional(), url: z.string().optional() }).optional(),
  user: z.string().optional().describe("Who, from Kadastre's Event or from the commit"),
  reason: z.string().optional().describe('Why, in their words'),
  note: z.string().optional(),
  folded: z.number().optional().describe("How many of an autoscaler's steps it stands for"),
  changes: z.array(fieldChange),
});
export type TimelineEntry = z.infer<typeof timelineEntry>;

export const gap = z.object({
  from: time.optional().describe('Absent before the first recording'),
  to: time,
});
export type Gap = z.infer<typeof gap>;

export const fight = z.object({
  object: objectRef,
  uid: z.string(),
  pointer,
  path: fieldPath,
  managers: z.array(z.string()),
  flips: z.number(),
  sides: z
    .array(z.object({ manager: z.string(), writer: timelineEntry.shape.writer, value: json.optional() }))
    .describe('What each manager last set. With no value, it removed the field'),
  withheld: fieldChange.shape.withheld,
  since: time,
  latest: time,
});
export type Fight = z.infer<typeof fight>;

const timeline = z.object({
  entries: z.array(timelineEntry).describe('Newest first'),
  gaps: z.array(gap).describe('When nothing was recorded, so that changes may be missing'),
  fights: z.array(fight).describe('With `limit`, only as far as the newest entries show them'),
  recording: z.boolean().describe('Changes are being recorded now'),
  more: z.boolean().optional().describe('There are older entries. Ask again with `before`'),
  pending: z.boolean().optional().describe("Git's log is still being read. Ask again in a moment"),
  unread: z.array(unread).describe('What could not be read, and so may hide a change'),
  warnings: z.array(z.string()).describe('Trouble with the record itself, such as a full disk'),
});
export type Timeline = z.infer<typeof timeline>;

const paging = z.object({
  limit: z.coerce
    .number<number>()
    .int()
    .min(1)
    .optional()
    .describe('The most entries to give. By default, all'),
  before: z.string().optional().describe('The `id` of the oldest entry that has been read'),
});
export type TimelinePaging = z.infer<typeof paging>;

export const namespaceTimelineQuery = z.object({
  namespace: z.string().min(1),
  manager: z.string().optional(),
  kind: z.string().optional(),
  field: z.string().optional().describe('Any part of the path of a changed field, such as `image`'),
  ...paging.shape,
});
export type NamespaceTimelineQuery = z.infer<typeof namespaceTimelineQuery>;

export const timelineRoutes = {
  'GET /object/timeline': {
    summary: 'List the changes of an object, and start to record it',
    query: objectRef.extend(paging.shape),
    reply: timeline,
  },
  'GET /object/last-change': {
    summary: 'Find the change that came just before a problem, to the object or to config that it uses',
    query: objectRef.extend({
      before: z.iso.datetime({ offset: true }).optional().describe('When the problem began. By default, now'),
    }),
    reply: z.object({
      entry: timelineEntry.optional().describe('Absent if none is known in the hour before'),
    }),
  },
  'GET /timeline': {
    summary: 'List the changes in a namespace',
    query: namespaceTimelineQuery,
    reply: timeline,
  },
  'POST /timeline/recording': {
    summary: 'Start or stop recording every change in a namespace. The choice outlasts a restart',
    body: z.object({ namespace: z.string().min(1), on: z.boolean() }),
    reply: z.object({
      recording: z.boolean(),
      warnings: z.array(z.string()).describe('What is left out, such as kinds that the user may not watch'),
    }),
  },
} satisfies Record<string, RouteContract>;
