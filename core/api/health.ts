import { z } from 'zod';
import { objectRef, pointer, type RouteContract } from './common.ts';
import { unread } from './survey.ts';

const stepOn = z.object({ object: objectRef });

const nextStep = z.discriminatedUnion('type', [
  stepOn.extend({
    type: z.literal('logs'),
    container: z.string().optional(),
    previous: z.boolean().describe('Whether the run before the latest restart is the one to read'),
  }),
  stepOn.extend({ type: z.literal('rollback') }),
  stepOn.extend({ type: z.literal('scheduling') }),
  stepOn.extend({ type: z.literal('events') }),
  stepOn.extend({
    type: z.literal('fight'),
    field: z.string().describe('The one fought over: "spec.replicas"'),
  }),
  stepOn.extend({ type: z.literal('open'), missing: z.boolean().optional().describe('It does not exist') }),
  stepOn.extend({
    type: z.literal('edit'),
    pointer,
    field: z.string().describe('What to call the field: "memory limit"'),
    container: z.string().optional(),
  }),
]);
export type NextStep = z.infer<typeof nextStep>;

export const health = z.object({
  state: z
    .enum(['failing', 'warning', 'progressing', 'suspended', 'healthy'])
    .describe('Only `failing` and `warning` need attention'),
  label: z.string().describe('A word or two for a badge: "Crashing"'),
  reason: z.string().describe('For scripts. It is Kubernetes\' own where there is one: "OOMKilled"'),
  message: z.string().optional().describe('The cause, in a sentence'),
  since: z.string().optional(),
  steps: z.array(nextStep).optional().describe('What to do next, the most useful first'),
});
export type Health = z.infer<typeof health>;

const problem = health.required({ message: true, steps: true }).extend({
  object: objectRef.describe('The topmost workload, not each of its Pods'),
  uid: z.string(),
  origin: objectRef.optional().describe('Where the cause shows, if that is below `object`: a Pod or a Job'),
  pods: z.object({ affected: z.number(), total: z.number() }).optional(),
});
export type Problem = z.infer<typeof problem>;

export const problemScope = z.object({
  namespace: z.string().min(1).optional().describe('Without one, the whole cluster'),
});
export type ProblemScope = z.infer<typeof problemScope>;

export const problemReport = z.object({
  problems: z.array(problem).describe('Worst first'),
  unread: z.array(unread).describe('What could not be read, and so may hide a problem'),
});
export type ProblemReport = z.infer<typeof problemReport>;

export const healthRoutes = {
  'GET /problems': {
    summary: 'List what needs attention, with the cause and the next steps',
    query: problemScope,
    reply: problemReport,
  },
} satisfies Record<string, RouteContract>;
