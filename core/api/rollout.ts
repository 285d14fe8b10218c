import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';
import { objectEvent } from './lifecycle.ts';

const readiness = z.object({
  state: z.enum(['ready', 'progressing', 'failed', 'terminating']),
  message: z.string().optional().describe('Absent when the object is ready merely by existing'),
});
export type Readiness = z.infer<typeof readiness>;

const podCounts = z.object({ wanted: z.number(), updated: z.number(), available: z.number() });
export type PodCounts = z.infer<typeof podCounts>;

const problem = z.string().optional().describe('Why this could not be read');

const failingPod = z.object({
  ref: objectRef,
  reason: z.string(),
  message: z.string().optional(),
  container: z.string().optional(),
  stranded: z
    .object({ uid: z.string() })
    .optional()
    .describe(
      'Set if the Pod is of an earlier template, and its StatefulSet replaces it only once it is deleted',
    ),
  events: z.object({ items: z.array(objectEvent), problem }),
  log: z.object({
    text: z.string(),
    previous: z.boolean().describe('Whether it is from the run that ended before the latest restart'),
    problem,
  }),
});
export type FailingPod = z.infer<typeof failingPod>;

const rolloutView = z.object({
  readiness,
  held: z
    .boolean()
    .optional()
    .describe('Set while the rollout waits for a person: to resume it or, under OnDelete, to delete Pods'),
  counts: podCounts.optional(),
  failing: z.object({ total: z.number(), pods: z.array(failingPod).describe('The first few'), problem }),
});
export type RolloutView = z.infer<typeof rolloutView>;

export const rolloutRoutes = {
  'GET /object/rollout': {
    summary: "Show an object's readiness, and why the Pods of its newest revision fail",
    query: objectRef,
    reply: rolloutView,
  },
} satisfies Record<string, RouteContract>;
