import { z } from 'zod';
import { fieldPath, objectRef, type RouteContract } from './common.ts';
import { health } from './health.ts';
import { objectEvent } from './lifecycle.ts';

const problem = z.string().optional().describe('Why this could not be read');

const fact = z.object({
  label: z.string(),
  value: z.string(),
  path: fieldPath.describe('The field that it comes from'),
  object: objectRef.optional().describe('What the value names, if that is another object'),
});
export type Fact = z.infer<typeof fact>;

const podLine = z.object({
  ref: objectRef,
  uid: z.string(),
  health,
  ready: z.string().describe('Containers that are ready: "1/2"'),
  restarts: z.number(),
  node: z.string().optional(),
  createdAt: z.string().optional(),
  outdated: z.boolean().describe("Whether it is of an earlier template than its workload's"),
  stranded: z.boolean().describe('Whether its StatefulSet replaces it only once it is deleted'),
});
export type PodLine = z.infer<typeof podLine>;

const allowance = z.object({ request: z.string().optional(), limit: z.string().optional() });

const containerLine = z.object({
  name: z.string(),
  path: fieldPath,
  role: z.enum(['init', 'sidecar', 'ephemeral']).optional(),
  image: z.string(),
  cpu: allowance,
  memory: allowance,
  probes: z.array(z.string()).describe('Of startup, readiness and liveness'),
  state: z.string().optional().describe('In a Pod: "Running", or why it is not'),
  lastEnding: z.string().optional().describe('In a Pod: how its previous run ended'),
});
export type ContainerLine = z.infer<typeof containerLine>;

const conditionLine = z.object({
  type: z.string(),
  status: z.string(),
  path: fieldPath,
  reason: z.string().optional(),
  message: z.string().optional(),
  since: z.string().optional(),
});
export type ConditionLine = z.infer<typeof conditionLine>;

const refusal = z.object({
  pods: z.number().describe('How many are refused for this reason'),
  example: objectRef,
  verdict: z.string().describe('In plain words'),
  message: z.string().describe("In the scheduler's own words"),
});
export type Refusal = z.infer<typeof refusal>;

const summary = z.object({
  health,
  affected: z
    .object({ affected: z.number(), total: z.number() })
    .optional()
    .describe('Pods, if they are the cause'),
  facts: z.array(fact),
  pods: z.object({
    total: z.number(),
    items: z.array(podLine).describe('The first 200, worst first'),
    selector: z.string().optional().describe('A label selector for them. It may match others too'),
    problem,
  }),
  unscheduled: z.array(refusal).describe("The scheduler's reasons for the Pods that it cannot place"),
  containers: z.array(containerLine),
  conditions: z.array(conditionLine),
  events: z.object({
    items: z.array(objectEvent.extend({ object: objectRef })).describe('Newest first'),
    pods: z.number().describe('How many of its Pods, worst first, had their events read'),
    problem,
  }),
});
export type Summary = z.infer<typeof summary>;

const amounts = z.object({ cpu: z.number().describe('Cores'), memory: z.number().describe('Bytes') });
export type Amounts = z.infer<typeof amounts>;

const usage = z.object({
  served: z.boolean().describe('False if the cluster is known to have no metrics API'),
  pods: z.array(amounts.extend({ name: z.string() })),
  containers: z.array(amounts.extend({ name: z.string() })).describe('The highest among the Pods'),
  problem,
});
export type Usage = z.infer<typeof usage>;

export const summaryRoutes = {
  'GET /object/summary': {
    summary: 'Show the health, Pods, containers, conditions and events of a Pod or a workload',
    query: objectRef,
    reply: summary,
  },
  'GET /object/usage': {
    summary: 'Show the CPU and memory that a Pod, or the Pods of a workload, use now',
    query: objectRef,
    reply: usage,
  },
} satisfies Record<string, RouteContract>;
