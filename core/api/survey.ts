import { z } from 'zod';
import { fieldPath, json, kindRef, objectRef, owner, pointer, type RouteContract } from './common.ts';
import { forecast } from './edit.ts';
import { pause, proposalView } from './pause.ts';

export const surveyScope = z.object({
  namespace: z.string().min(1).optional().describe('Without one, the whole cluster'),
  secrets: z.enum(['true', 'false']).optional().describe('Whether to look at Secrets. No value is shown'),
});
export type SurveyScope = z.infer<typeof surveyScope>;

export const pausedFinding = pause.omit({ forThisObject: true, undoneBy: true }).extend({
  ref: objectRef.describe('The object that carries the switch'),
  context: z.string().optional().describe('The context of that object, if that is another'),
  switch: z.string().describe('To resume, name this switch on `ref`'),
  kind: z
    .enum(['stop', 'protect'])
    .optional()
    .describe('Whether it stops `ref`, or keeps a reconciler from it'),
  effect: z.string(),
  resumable: z.boolean().describe('False for a pause that is an absence, which leaves nothing to put back'),
  protects: z.array(objectRef).describe('The other objects for whose sake it was paused'),
});
export type PausedFinding = z.infer<typeof pausedFinding>;

const manualField = z.object({
  pointer,
  path: fieldPath,
  value: json.optional().describe("Absent if it is over 2,000 characters long. A Secret's is hidden"),
  before: json.optional().describe('What the source sets, where it was read or the object records that'),
  fromSource: z
    .object({
      putBack: z
        .record(z.string(), json)
        .optional()
        .describe("The `merge` for POST /object/change that gives the field the source's value"),
      sets: z.boolean().describe('Whether the source has the field'),
    })
    .optional()
    .describe('Present if the source was read'),
  deleted: z
    .boolean()
    .optional()
    .describe('The source sets it and the object lacks it. Nobody is its `owner`'),
  owner: owner.describe("Its time is that of the manager's latest write to any field"),
  during: z
    .object({ by: z.string(), reason: z.string().optional() })
    .optional()
    .describe('The pause that was on at that time. `by` made the pause, and perhaps not the change'),
  forecast,
  stage: z
    .enum(['cluster', 'proposed', 'in-git', 'done'])
    .optional()
    .describe('How far it has come. `done`: the source has it, no pause is on, and Kadastre holds no claim'),
  proposal: proposalView.optional().describe("From the pause's record, for the stage `proposed`"),
  givenUp: z.boolean().optional().describe('A proposal leaves it out, for the resume to remove'),
  shared: z.boolean().describe('The reconciler sets the same value now, so the claim can be released'),
});
export type ManualField = z.infer<typeof manualField>;

export const manualFinding = z.object({
  ref: objectRef,
  uid: z.string(),
  managedBy: objectRef.describe('The reconciler, the Helm release or the bundle'),
  heir: owner.optional().describe('Its field manager, to which a field can be handed over'),
  fields: z.array(manualField),
});
export type ManualFinding = z.infer<typeof manualFinding>;

const unremovable = z.object({ path: fieldPath, reason: z.string() });
export type Unremovable = z.infer<typeof unremovable>;

const managerCount = kindRef.extend({
  manager: z.string(),
  namespace: z.string().optional(),
  objects: z.number(),
});
export type ManagerCount = z.infer<typeof managerCount>;

export const unread = z.object({
  what: z.string().describe('A kind, an API version or an object'),
  forbidden: z.boolean(),
  message: z.string(),
});
export type Unread = z.infer<typeof unread>;

const surveyEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started'), at: z.string(), kinds: z.number() }),
  z.object({
    type: z.literal('page'),
    objects: z.number(),
    paused: z.array(pausedFinding),
    reconcilers: z
      .array(objectRef)
      .optional()
      .describe('Those outside the namespace that apply objects in it. Their pauses are in `paused`'),
    manual: z.array(manualFinding),
  }),
  z.object({ type: z.literal('unread'), unread }),
  z.object({ type: z.literal('kind-done'), counts: z.array(managerCount) }),
  z.object({ type: z.literal('finished'), at: z.string() }),
]);
export type SurveyEvent = z.infer<typeof surveyEvent>;

export const surveyRoutes = {
  'GET /object/unremovable': {
    summary: "Find by dry runs which of an object's first 24 manual changes cannot be removed",
    query: objectRef,
    reply: z.object({ fields: z.array(unremovable) }),
  },
  'GET /survey': {
    summary: 'Scan for pauses and manual changes, and count what each manager writes',
    query: surveyScope,
    streams: true,
    reply: surveyEvent,
  },
  'GET /object/pauses': {
    summary: 'List the pauses that one object carries, as the survey does. A deleted object has none',
    query: objectRef,
    reply: z.object({ paused: z.array(pausedFinding) }),
  },
} satisfies Record<string, RouteContract>;
