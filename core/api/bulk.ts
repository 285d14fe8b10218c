import { z } from 'zod';
import { run, runRequest } from './actions.ts';
import { BULK_LIMIT } from './bulk-terms.ts';
import { objectRef, type RouteContract } from './common.ts';
import { editResult, objectChange, writeOptions } from './edit.ts';
import type { FailureBody } from './failure.ts';
import { pauseRequest } from './pause-request.ts';
import { resumePreview, resumeRequest, switchView } from './pause.ts';

const selected = objectRef.extend({ uid: writeOptions.shape.uid }).strict();
export type Selected = z.infer<typeof selected>;

const several = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).min(1).max(BULK_LIMIT, `must name at most ${BULK_LIMIT} objects`);

const runId = z.uuid().describe('A UUID of your choosing, by which `POST /objects/stop` finds the run');

const runOptions = z.object({
  id: runId.optional(),
  dryRun: z.boolean().optional(),
  stopOnFailure: z
    .boolean()
    .optional()
    .describe('Write one at a time, and skip all after the first that fails. A dry run ignores it'),
});
export type RunOptions = z.infer<typeof runOptions>;

const writeTerms = writeOptions.pick({ take: true, pause: true }).shape;
const changeTerms = { change: objectChange.optional(), ...writeTerms };

const changeRequest = runOptions.extend({
  ...changeTerms,
  objects: several(
    selected.extend({
      ...changeTerms,
      reviewed: z
        .string()
        .optional()
        .describe('The `digest` of its preview. If the change would now do something else, it has `moved`'),
    }),
  ).describe("An object's own `change`, `take` and `pause` replace the request's"),
});
export type BulkChangeRequest = z.infer<typeof changeRequest>;

const undoRequest = runOptions.extend({
  objects: several(
    selected.extend({ uid: z.string().min(1), undo: editResult.shape.undo.unwrap(), ...writeTerms }),
  ),
});
export type BulkUndoRequest = z.infer<typeof undoRequest>;

const runAllRequest = runOptions.extend({
  objects: several(selected.extend({ job: runRequest.shape.name, reviewed: runRequest.shape.reviewed })),
});
export type BulkRunRequest = z.infer<typeof runAllRequest>;

const pauseAllRequest = runOptions.extend({
  pause: pauseRequest.optional(),
  objects: several(selected.extend({ pause: pauseRequest.optional().describe("Replaces the request's") })),
});
export type BulkPauseRequest = z.infer<typeof pauseAllRequest>;

const resumeAllRequest = runOptions.extend({
  reviewed: resumeRequest.shape.reviewed,
  objects: several(selected.extend({ accept: resumeRequest.shape.accept })),
});
export type BulkResumeRequest = z.infer<typeof resumeAllRequest>;

const outcome = z.object({
  ref: objectRef,
  status: z
    .enum(['previewed', 'done', 'unchanged', 'skipped', 'moved', 'failed', 'unconfirmed'])
    .describe(
      '`moved`: not written, as it was replaced or changed after its preview. `unconfirmed`: it may have been written',
    ),
  message: z.string().optional().describe('Why it is skipped, or what is made of it'),
  error: z.custom<FailureBody>().optional().describe('As the route for one object would fail'),
  uid: z.string().optional(),
  result: editResult.optional().describe('Of a change or an undo'),
  run: run.optional().describe('Of a CronJob that is run'),
  switches: z
    .array(switchView)
    .optional()
    .describe('In a preview: those that would keep the change, narrowest first, or those to be flipped'),
  sideEffects: resumePreview.shape.sideEffects,
  warnings: z.array(z.string()).optional(),
});
export type Outcome = z.infer<typeof outcome>;

const summary = z.object({
  ok: z.boolean().describe('No object failed, moved or is unconfirmed'),
  warnings: z.array(z.string()).describe('Such as what became of a pause that nothing needed'),
  resumption: resumePreview.optional().describe('In the preview of a resume: the review of all together'),
});
export type Summary = z.infer<typeof summary>;

const bulkEvent = z.discriminatedUnion('type', [
  outcome.extend({ type: z.literal('object'), index: z.number().describe('Its place in `objects`') }),
  summary.extend({ type: z.literal('done') }),
]);
export type BulkEvent = z.infer<typeof bulkEvent>;

const streamed = { reply: bulkEvent, streams: true } as const;

export const bulkRoutes = {
  'POST /objects/change': {
    summary: 'Preview or write a change to several objects. Closing the request starts no further write',
    body: changeRequest,
    ...streamed,
  },
  'POST /objects/undo': {
    summary: "Preview or write the undo of several changes, from each result's `undo`",
    body: undoRequest,
    ...streamed,
  },
  'POST /objects/run': {
    summary: 'Make a Job from each of several CronJobs',
    body: runAllRequest,
    ...streamed,
  },
  'POST /objects/pause': { summary: 'Pause several objects', body: pauseAllRequest, ...streamed },
  'POST /objects/resume': { summary: 'Resume several objects', body: resumeAllRequest, ...streamed },
  'POST /objects/stop': {
    summary: 'Have a run start no further object. Its own reply goes on, and gives every result',
    body: z.strictObject({ id: runId }),
    reply: z.object({ stopping: z.boolean().describe('False if no such run is under way') }),
  },
} satisfies Record<string, RouteContract>;
