import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';
import { consent } from './consent.ts';
import { health } from './health.ts';
import { resumePreview } from './pause.ts';
import { unread } from './survey.ts';

const applicationRef = objectRef
  .extend({ namespace: z.string().min(1) })
  .describe('A Helm release is `helm.sh/v3` `Helm release`, and a bundle is `kadastre/v1` `Bundle`');
export type ApplicationRef = z.infer<typeof applicationRef>;

const standing = z.object({
  state: health.shape.state.exclude(['suspended']).describe('By its own account, whatever its members do'),
  message: z.string().optional().describe('Why it is not ready'),
  label: z.string().optional().describe('The tool’s own word for a `warning`, as "Out of sync"'),
  revision: z.string().optional().describe('What it last deployed'),
  source: z.string().optional().describe('What it deploys from, for people'),
});
export type Standing = z.infer<typeof standing>;

const memberState = z.enum([...health.shape.state.options, 'missing', 'unread']);
export type MemberState = z.infer<typeof memberState>;

const member = z.object({
  ref: objectRef,
  state: memberState,
  health: health.optional().describe('Absent for a kind that reports none, such as a ConfigMap'),
  message: z.string().optional().describe('Why it is `unread`'),
});
export type Member = z.infer<typeof member>;

const application = standing.extend({
  ref: applicationRef,
  paused: z.boolean(),
  counts: z.record(memberState, z.number()).optional().describe('Its members. Absent if they were not read'),
  unlisted: z.string().optional().describe('Why its members are not known'),
});
export type Application = z.infer<typeof application>;

const applicationList = z.object({
  applications: z.array(application).describe('Worst first'),
  unread: z.array(unread).describe('Whatever is named here may hide more applications'),
});
export type ApplicationList = z.infer<typeof applicationList>;

const run = z.object({
  effect: z.string().describe('What the controller does when it is asked'),
  applies: z.enum(['always', 'if-changed', 'never']).describe('Whether it then writes to its members'),
  refusal: z.string().optional().describe('Why it cannot be asked now'),
  fetcher: objectRef.optional().describe('The source that `withSource` has fetch first'),
  pending: z.boolean().describe('The controller has yet to answer the last request'),
});
export type Run = z.infer<typeof run>;

const applicationDetail = application.extend({
  members: z.array(member).describe('Worst first'),
  run: run.optional().describe('Absent if it cannot be asked to run'),
});
export type ApplicationDetail = z.infer<typeof applicationDetail>;

const runRequest = z.strictObject({
  reviewed: z
    .array(z.string())
    .optional()
    .describe(
      'The `risks` that were shown. With any other, it is refused with `conflict` and a `resumption`',
    ),
  withSource: z.boolean().optional().describe('Have `run.fetcher` fetch first, and wait for that'),
  ...consent.shape,
});
export type RunRequest = z.infer<typeof runRequest>;

export const applicationRoutes = {
  'GET /applications': {
    summary: 'List the applications that live in a namespace or deploy into it, or those of the cluster',
    query: z.object({
      namespace: z.string().min(1).optional(),
      members: z
        .enum(['true', 'false'])
        .optional()
        .describe(
          '`false` is quicker. It has no counts, and misses Helm releases stored in another namespace',
        ),
    }),
    reply: applicationList,
  },
  'GET /application': {
    summary: 'Show an application, and the health of each of its members',
    query: applicationRef,
    reply: applicationDetail,
  },
  'GET /application/reconcile': {
    summary: 'Show which manual changes an application would revert if it ran now',
    query: applicationRef,
    reply: resumePreview,
  },
  'POST /application/reconcile': {
    summary: 'Ask an application to run now. `run.pending` of GET /application tells when it has',
    query: applicationRef,
    body: runRequest,
    reply: z.object({ warnings: z.array(z.string()) }),
  },
} satisfies Record<string, RouteContract>;
