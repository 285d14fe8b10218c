import { z } from 'zod';
import {
  fieldPath,
  json,
  managedFieldsEntry,
  objectRef,
  owner,
  pointer,
  type RouteContract,
} from './common.ts';
import { pauseRequest } from './pause-request.ts';

const verdict = z.enum(['stays', 'reverted', 'blocks', 'unknown']);

export const forecast = z.object({
  verdict,
  afterResume: verdict.optional().describe('During a pause, the verdict once it ends'),
  reason: z.string(),
  by: z.string().optional(),
  when: z.enum(['now', 'interval', 'next-deploy']).optional(),
  preventedBy: z.string().optional().describe('The ID of a switch that keeps the change from being reverted'),
  inSource: z
    .enum(['git', 'release'])
    .optional()
    .describe('It stays because the source was read, and has this value too'),
  provisional: z.boolean().optional().describe('The source is still being read. Ask again to learn more'),
});
export type Forecast = z.infer<typeof forecast>;

export const change = z.object({
  id: z.string(),
  pointer,
  path: fieldPath,
  op: z.enum(['add', 'replace', 'remove', 'reorder']),
  before: json.optional(),
  after: json.optional(),
  takenFrom: z.array(owner),
  forecast,
  note: z.string().optional().describe('Why the outcome is not what was typed'),
  untyped: z.boolean().optional().describe('The cluster makes this change along with the typed ones'),
  returnsTo: z
    .array(owner)
    .optional()
    .describe('In an undo, who gets the field back. Empty if nobody had it'),
});
export type Change = z.infer<typeof change>;

/** A field that the draft and someone else both changed since the base was opened. */
const overlap = z.object({
  pointer,
  path: fieldPath,
  mine: json.optional(),
  theirs: json.optional(),
  clashes: z
    .array(z.object({ line: z.number(), mine: z.string(), theirs: z.string() }))
    .optional()
    .describe('In a text of several lines, those that both changed. `line` counts from 1 in `theirs`'),
});
export type Overlap = z.infer<typeof overlap>;

const earlier = z.object({
  yaml: z.string().describe('The text before an edit, without status'),
  owners: z
    .array(
      managedFieldsEntry.extend({
        standsFor: z
          .array(fieldPath)
          .optional()
          .describe('For a claim at another API version: the changed fields that it may be'),
      }),
    )
    .describe('Who held the fields that the edit changed'),
});
export type Earlier = z.infer<typeof earlier>;

export const writeOptions = z.object({
  uid: z.string().min(1).optional().describe('Another object of the same name is not written to'),
  take: z.union([z.array(z.string()), z.literal('all')], 'must be a list of IDs, or "all"').optional(),
  dryRun: z.boolean().optional(),
  reason: z.string().optional().describe('Why, for the timeline. Without it, the reason of `pause`'),
  pause: pauseRequest
    .optional()
    .describe('Made first, and taken back if the edit fails. A dry run ignores it'),
});
export type WriteOptions = z.infer<typeof writeOptions>;

export const meantBinary = z
  .array(z.string())
  .optional()
  .describe(
    "The values under a Secret's `data` that are meant as base64 of binary. Any other new one is refused. Without this field it only brings a warning",
  );

const editRequest = writeOptions.extend({
  uid: z.string().min(1),
  base: z.string().describe('The text that was opened'),
  draft: z.string().describe('The edited text'),
  resourceVersion: z.string().optional().describe('That of the base'),
  restores: earlier.optional().describe('A field that gets its earlier value also gets its earlier owners'),
  binary: meantBinary,
});
export type EditRequest = z.infer<typeof editRequest>;

const MOST_REPLICAS = 2 ** 31 - 1;

const CHANGE_FORMS =
  'must be one of { merge: PARTIAL }, { restart: true }, { scale: N }, { rollback: REVISION } and { images: { CONTAINER: IMAGE } }';

/** A change that needs no text: the server works it out from the object as it is then. */
export const objectChange = z.union(
  [
    z.strictObject({
      merge: z
        .record(z.string(), json)
        .describe('Part of a manifest. List items match by their keys, and null deletes'),
    }),
    z.strictObject({
      restart: z.literal(true),
      at: z.iso
        .datetime({ offset: true })
        .optional()
        .describe('The time to mark it with. A repeated request with one time restarts once'),
    }),
    z.strictObject({ scale: z.int().min(0).max(MOST_REPLICAS) }),
    z.strictObject({ rollback: z.int().min(0).describe('A revision, or 0 for the one before the current') }),
    z.strictObject({
      images: z
        .record(z.string(), z.string().regex(/^\S+$/, 'must be an image, with no spaces'))
        .describe('By the name of a container or an init container'),
    }),
  ],
  CHANGE_FORMS,
);
export type ObjectChange = z.infer<typeof objectChange>;
export type Action = Exclude<ObjectChange, { merge: unknown }>;

const changeRequest = writeOptions.extend({
  change: objectChange,
  reviewed: z
    .string()
    .optional()
    .describe(
      'The `digest` of a dry run. If the change would now do something else, it is refused as `stale`',
    ),
});
export type ChangeRequest = z.infer<typeof changeRequest>;

const deviation = z.object({
  pointer,
  path: fieldPath,
  previewed: json.optional(),
  stored: json.optional(),
  expected: z
    .boolean()
    .describe('The cluster picks this value at each write, as it does a node port or a timestamp'),
});
export type Deviation = z.infer<typeof deviation>;

export const editResult = z.object({
  method: z.enum(['apply', 'patch', 'none']),
  changes: z.array(change),
  warnings: z.array(z.string()),
  deviations: z
    .array(deviation)
    .optional()
    .describe('After a write, where the stored object is not as previewed. `changes` are as stored'),
  digest: z.string().optional().describe('From a dry run of a change. Send it back as `reviewed`'),
  restart: z.string().optional().describe('What the edit restarts, if anything'),
  undo: z
    .object({ written: z.string().describe('The text after the edit, without status'), earlier })
    .optional()
    .describe('After a write. To undo it, edit from `written` to `earlier.yaml`, with `restores: earlier`'),
});
export type EditResult = z.infer<typeof editResult>;

export const editRoutes = {
  'POST /object/edit': {
    summary: 'Preview or write an edit',
    query: objectRef,
    body: editRequest,
    reply: editResult,
  },
  'POST /object/change': {
    summary: 'Preview or write a change: part of a manifest, a restart, a scale, a rollback or new images',
    query: objectRef,
    body: changeRequest,
    reply: editResult,
  },
} satisfies Record<string, RouteContract>;

/** Whether the change takes a field from another manager, and so needs a yes. */
export const isConflict = ({ takenFrom }: Pick<Change, 'takenFrom'>): boolean => takenFrom.length > 0;
