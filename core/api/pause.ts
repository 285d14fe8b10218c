import { z } from 'zod';
import { objectRef, owner, type RouteContract } from './common.ts';

const reconciler = z.object({
  ref: objectRef,
  depth: z.number().describe('1 reconciles the object itself, 2 reconciles one of those, and so on'),
  state: z.enum(['active', 'paused', 'failing', 'missing', 'forbidden', 'unreachable']),
  interval: z.string().optional().describe('How often it runs, for people: "10 min"'),
  message: z.string().optional().describe('Why it is failing or could not be read'),
});
export type Reconciler = z.infer<typeof reconciler>;

const pause = z.object({
  state: z.enum(['paused', 'undone']),
  by: z.string().optional().describe('The user, for a pause that Kadastre made'),
  owner: owner.optional().describe('The manager that set the switch, or that undid the pause'),
  reason: z.string().optional(),
  since: z.string().optional(),
  forThisObject: z.boolean().describe('Whether resuming this object, with no switch named, releases it'),
});
export type Pause = z.infer<typeof pause>;

const switchView = z.object({
  id: z.string(),
  kind: z.enum(['stop', 'protect']).describe('What it does for the object that was asked about'),
  on: objectRef.describe('The object that carries the switch'),
  subject: z.string().describe('Completes "Pause …" and "Resume …"'),
  effect: z.string(),
  reach: z.string(),
  pause: pause.optional(),
});
export type SwitchView = z.infer<typeof switchView>;

const reconciliation = z.object({
  reconcilers: z.array(reconciler).describe('Nearest first'),
  switches: z.array(switchView).describe('The first is the one that a pause uses unless told otherwise'),
  warnings: z.array(z.string()),
});
export type Reconciliation = z.infer<typeof reconciliation>;

const resumeRequest = z.strictObject({ switch: z.string().optional() });
export type ResumeRequest = z.infer<typeof resumeRequest>;

const pauseRequest = resumeRequest.extend({
  reason: z.string().optional(),
  confirm: z.boolean().optional().describe('Needed for a switch that does harm'),
});
export type PauseRequest = z.infer<typeof pauseRequest>;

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
    reply: reconciliation,
  },
  'POST /object/resume': {
    summary: 'Put back what a pause changed',
    query: objectRef,
    body: resumeRequest,
    reply: reconciliation,
  },
} satisfies Record<string, RouteContract>;
