import { z } from 'zod';
import { fieldPath, json, objectRef, owner, pointer, type RouteContract } from './common.ts';
import { consent, sideEffects } from './consent.ts';
import { forecast } from './edit.ts';
import { pauseRequest, webLink } from './pause-request.ts';

const reconciler = z.object({
  ref: objectRef,
  context: z.string().optional().describe('The context that it lives in, if that is another'),
  depth: z.number().describe('1 reconciles the object itself, 2 reconciles one of those, and so on'),
  state: z.enum(['active', 'paused', 'failing', 'missing', 'forbidden', 'unreachable']),
  interval: z.string().optional().describe('How often it runs, for people: "10 min"'),
  message: z.string().optional().describe('Why it is failing or could not be read'),
});
export type Reconciler = z.infer<typeof reconciler>;

export const proposalView = z.object({ branch: z.string().optional(), url: webLink.optional() });
export type ProposalView = z.infer<typeof proposalView>;

export const pause = z.object({
  state: z
    .enum(['paused', 'requested', 'confirmed', 'undone'])
    .describe(
      'A switch that no controller confirms is just `paused`. Others are `requested`, then `confirmed`',
    ),
  by: z.string().optional().describe('The user, for a pause that Kadastre made'),
  owner: owner.optional().describe('The manager that set the switch, or that undid the pause'),
  undoneBy: objectRef.optional().describe('The reconciler that undid the pause'),
  resuming: z.boolean().optional().describe('It was undone by a resume that is not finished'),
  rollback: z
    .boolean()
    .optional()
    .describe('A `kubectl rollout undo` removed this pause, or brought it back after it had ended'),
  canTakeOver: z.boolean().optional().describe('It has no record. A pause with `takeOver` gives it one'),
  reason: z.string().optional(),
  since: z.string().optional(),
  until: z.string().optional().describe('When a timed pause is due to end'),
  overdue: z.boolean().optional().describe('It is past `until`, and nothing has resumed it'),
  untilLanded: z.boolean().optional().describe('It ends by itself once the source has the fix'),
  proposals: z
    .array(proposalView)
    .optional()
    .describe('Where its fixes wait to be merged. Whoever may write to the object may have written these'),
  forThisObject: z.boolean().describe('Whether resuming this object, with no switch named, releases it'),
});
export type Pause = z.infer<typeof pause>;

const threat = z.object({
  by: objectRef,
  message: z.string().describe('A sentence that says who will undo the pause, and why'),
  remedy: z
    .object({ subject: z.string(), reach: z.string() })
    .optional()
    .describe('What `withParent` pauses as well. Absent if no switch would help'),
});
export type Threat = z.infer<typeof threat>;

export const switchView = z.object({
  id: z.string(),
  kind: z.enum(['stop', 'protect']).describe('What it does for the object that was asked about'),
  on: objectRef.describe('The object that carries the switch'),
  context: z.string().optional().describe('The context of that object, if that is another'),
  subject: z.string().describe('Completes "Pause …" and "Resume …"'),
  effect: z.string(),
  reach: z.string(),
  harm: z.string().optional().describe('What is lost by pausing. Such a switch needs `confirm`'),
  byNameOnly: z.boolean().optional().describe('Never the default, even where it is the only switch'),
  threat: threat.optional().describe('A parent will undo this pause'),
  pause: pause.optional(),
});
export type SwitchView = z.infer<typeof switchView>;

const reconciliation = z.object({
  reconcilers: z.array(reconciler).describe('Nearest first'),
  switches: z.array(switchView).describe('The first is the one that a pause uses unless told otherwise'),
  warnings: z.array(z.string()),
});
export type Reconciliation = z.infer<typeof reconciliation>;

const receipt = z.strictObject({ switch: z.string(), since: z.string() });
export type Receipt = z.infer<typeof receipt>;

const pauseResult = reconciliation.extend({
  made: receipt
    .optional()
    .describe('Present if this request paused something. Resume with it as `undo` to take back only that'),
});
export type PauseResult = z.infer<typeof pauseResult>;

const switchId = z.string().optional();

export const resumeRequest = z.strictObject({
  switch: switchId,
  undo: receipt.optional().describe('The `made` of a pause. Older pauses stay'),
  reviewed: z
    .array(z.string())
    .optional()
    .describe(
      'The `risks` that were shown. With any other, the resume is refused with `conflict` and the new `resumption`. Empty resumes only if that is safe',
    ),
  ...consent.shape,
});
export type ResumeRequest = z.infer<typeof resumeRequest>;

export type PauseRequest = z.infer<typeof pauseRequest>;

const resume = z.strictObject({ ref: objectRef, switch: switchId });
export type Resume = z.infer<typeof resume>;

const manualChange = z.object({
  ref: objectRef,
  context: z.string().optional().describe('The context of that object, if that is another'),
  pointer,
  path: fieldPath,
  manager: z.string(),
  live: json.optional().describe("Absent for a field that was deleted. A Secret's value is hidden"),
  source: json.optional().describe('The value that it goes back to, where that is known'),
  forecast,
  givenUp: z.boolean().optional().describe("It is in a proposal's `discard`, so losing it is no risk"),
});
export type ManualChange = z.infer<typeof manualChange>;

const landing = z.object({
  state: z
    .enum(['waiting', 'differs', 'blocked', 'unread', 'landed'])
    .describe(
      '`differs`: the source got another value. `blocked`: something else would be lost, or needs the pause',
    ),
  message: z.string(),
  changes: z.array(manualChange).describe('Those that the message is about'),
});
export type Landing = z.infer<typeof landing>;

const reverts = z.object({
  changes: z
    .array(manualChange)
    .describe('Manual changes of the objects that it exposes, each with its fate after the resume'),
  recreates: z.array(objectRef).describe('Missing objects that a resumed reconciler lists as its own'),
});
export type Reverts = z.infer<typeof reverts>;

const switchesOn = z.array(z.object({ id: z.string(), on: objectRef }));

const resumeResult = reconciliation.extend({
  resumed: switchesOn.describe('The switches that were lifted'),
  reverts: reverts.describe('What will be reverted, or may be'),
});
export type ResumeResult = z.infer<typeof resumeResult>;

const incomingChange = z.object({
  ref: objectRef,
  pointer,
  path: fieldPath.describe('Empty for a whole object'),
  op: z.enum(['add', 'replace', 'remove', 'reorder']),
  live: json.optional(),
  source: json.optional(),
  from: z.string().optional().describe('Where the source sets it, for people'),
});
export type IncomingChange = z.infer<typeof incomingChange>;

export const resumePreview = reverts.extend({
  incoming: z
    .array(incomingChange)
    .optional()
    .describe('What else has changed in the sources that were read, and is applied after the resume'),
  lifts: switchesOn.describe('The switches that will be lifted'),
  unread: z.array(z.string()).describe('The objects and kinds that could not be looked at'),
  risks: z
    .array(z.string())
    .describe(
      'An ID for each thing that may be lost or was not seen. Empty if the resume is safe. Send them back as `reviewed`',
    ),
  caughtUp: z
    .array(
      z.object({
        pointer,
        path: fieldPath,
        from: owner,
        heir: owner.optional().describe('The reconciler, if it does not hold the field yet. Hand it over'),
        atResume: z.boolean().optional().describe('The source was read, so a resume does that by itself'),
      }),
    )
    .describe(
      'Fields that the reconciler or its source now sets to the same value. Release them from `from`',
    ),
  landing: landing.optional().describe('For a pause with `untilLanded`: whether it may end by itself'),
  sideEffects: sideEffects.optional(),
  warnings: z.array(z.string()),
});
export type ResumePreview = z.infer<typeof resumePreview>;

export const pauseRoutes = {
  'GET /object/reconcilers': {
    summary: 'Show what reconciles an object, and the switches that pause it',
    query: objectRef,
    reply: reconciliation,
  },
  'POST /object/pause': {
    summary: "Stop an object's own work, or protect it from what reconciles it",
    query: objectRef,
    body: pauseRequest,
    reply: pauseResult,
  },
  'GET /object/resumption': {
    summary: 'Show what a resume would lift, and which manual changes would then be reverted',
    query: objectRef.extend({ switch: switchId }),
    reply: resumePreview,
  },
  'GET /object/caught-up': {
    summary: "List Kadastre's claims on fields that the reconciler or its source now sets to the same value",
    query: objectRef,
    reply: resumePreview.pick({ caughtUp: true }),
  },
  'POST /objects/resumption': {
    summary: 'Show the same for several resumes together. Nothing is written',
    body: z.strictObject({ resumes: z.array(resume).max(200) }),
    reply: resumePreview,
  },
  'POST /object/resume': {
    summary: 'Put back what a pause changed',
    query: objectRef,
    body: resumeRequest,
    reply: resumeResult,
  },
} satisfies Record<string, RouteContract>;
