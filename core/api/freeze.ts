import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';
import { consent } from './consent.ts';
import { pauseRequest } from './pause-request.ts';
import { resumePreview, resumeRequest } from './pause.ts';
import { unread } from './survey.ts';

const scope = z.object({ namespace: z.string().min(1) });

const freeze = z.object({
  by: z.string(),
  reason: z.string().optional(),
  since: z.string(),
  until: z.string().optional(),
  holds: z.array(z.object({ on: objectRef, switch: z.string() })).describe('Its pauses that are in force'),
  missing: z.number().describe('How many of its pauses are not: never made, resumed since, or unreadable'),
});
export type Freeze = z.infer<typeof freeze>;

const freezeState = z.object({
  freeze: freeze.optional().describe('Absent if none was found'),
  unread: z.array(unread).describe('Where a part of a freeze could not be sought'),
});
export type FreezeState = z.infer<typeof freezeState>;

const freezeStep = z.object({
  on: objectRef,
  switch: z.string(),
  effect: z.string(),
  state: z
    .enum(['running', 'paused', 'manual', 'frozen'])
    .describe('Before the freeze. `paused` stays so after the thaw, and `manual` acts only when asked'),
  objects: z.number().describe('How many objects of the namespace it reconciles'),
  undoes: objectRef.optional().describe('The reconciler whose pause it would undo, if left running'),
  elsewhere: z
    .array(z.object({ namespace: z.string().optional(), objects: z.number() }))
    .optional()
    .describe('What else it reconciles, with no namespace for cluster-wide objects. Absent if unknown'),
  error: z.string().optional().describe('Why it could not be paused'),
});
export type FreezeStep = z.infer<typeof freezeStep>;

const unpausable = z.object({ ref: objectRef, objects: z.number(), why: z.string() });
export type Unpausable = z.infer<typeof unpausable>;

const freezePlan = freezeState.extend({
  steps: z.array(freezeStep).describe('In the order of pausing'),
  unpausable: z.array(unpausable).describe('What keeps running'),
  unread: z.array(unread).describe('What could not be read, and may hide a reconciler'),
  warnings: z.array(z.string()),
  fingerprint: z.string(),
});
export type FreezePlan = z.infer<typeof freezePlan>;

const dryRun = z.boolean().optional();

const freezeRequest = pauseRequest.pick({ reason: true, for: true }).extend({
  ...consent.shape,
  approved: z
    .string()
    .optional()
    .describe(
      'The `fingerprint` of the plan that was shown. Without it, reaching other namespaces needs `confirm`',
    ),
  dryRun,
});
export type FreezeRequest = z.infer<typeof freezeRequest>;

const thawRequest = resumeRequest.pick({ reviewed: true, confirm: true, accept: true }).extend({ dryRun });
export type ThawRequest = z.infer<typeof thawRequest>;

const thaw = resumePreview.extend({
  freeze: freeze.optional().describe('As it was before. Absent if the namespace was not frozen'),
  failures: z.array(z.string()).describe('Why a part of the freeze stays, or may'),
});
export type Thaw = z.infer<typeof thaw>;

export const freezeRoutes = {
  'GET /freeze': { summary: 'Show whether a namespace is frozen', query: scope, reply: freezeState },
  'POST /freeze': {
    summary: 'Pause all that reconciles a namespace, or finish or extend its freeze',
    query: scope,
    body: freezeRequest,
    reply: freezePlan,
  },
  'POST /thaw': {
    summary: 'Lift the freeze of a namespace, and no other pause',
    query: scope,
    body: thawRequest,
    reply: thaw,
  },
} satisfies Record<string, RouteContract>;
