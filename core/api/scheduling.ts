import { z } from 'zod';
import { objectRef, pointer, type RouteContract } from './common.ts';

const taint = z.object({ key: z.string(), value: z.string(), effect: z.string() });
export type Taint = z.infer<typeof taint>;

const toleration = taint.extend({
  operator: z.string().describe('Empty means Equal'),
  seconds: z.number().optional(),
});
export type Toleration = z.infer<typeof toleration>;

const labels = z.record(z.string(), z.string());

const nodeFacts = z.object({
  name: z.string(),
  labels: labels.describe('Only those that were asked for'),
  taints: z.array(taint),
  cordoned: z.boolean(),
});
export type NodeFacts = z.infer<typeof nodeFacts>;

const runtimeClass = z.object({
  nodeSelector: labels,
  tolerations: z.array(toleration),
  missing: z.boolean().optional(),
  problem: z.string().optional().describe('Why it could not be read'),
});
export type RuntimeClass = z.infer<typeof runtimeClass>;

const schedulingFacts = z.object({ nodes: z.array(nodeFacts), runtimeClass: runtimeClass.optional() });
export type SchedulingFacts = z.infer<typeof schedulingFacts>;

const nodePod = z.object({
  namespace: z.string(),
  name: z.string(),
  controller: z.string().optional().describe('The kind of its controller. A static Pod has Node'),
  tolerations: z.array(toleration),
});
export type NodePod = z.infer<typeof nodePod>;

const verdict = z.enum(['schedulable', 'discouraged', 'evicted', 'blocked']);
export type Verdict = z.infer<typeof verdict>;

const schedulingView = z.object({
  nodes: z.array(
    z.object({
      name: z.string(),
      schedulable: z.boolean(),
      reasons: z.array(z.string()).describe('All that blocks, discourages or evicts'),
      verdict,
      evictedAfter: z.number().optional().describe('Seconds'),
    }),
  ),
  notConsidered: z.array(z.string()),
});
export type SchedulingView = z.infer<typeof schedulingView>;

export const schedulingRoutes = {
  'GET /object/scheduling': {
    summary: "Say which Nodes an object's Pods can be scheduled on",
    query: objectRef.extend({
      podSpec: pointer.optional().describe('For an object with several Pod specs. The default is the first'),
    }),
    reply: schedulingView,
  },
  'GET /scheduling/nodes': {
    summary: 'List what scheduling needs to know of the Nodes',
    query: z.object({
      labels: z.string().optional().describe('Label keys, joined by commas'),
      runtimeClass: z.string().optional(),
    }),
    reply: schedulingFacts,
  },
  'GET /scheduling/pods': {
    summary: 'List the tolerations of the Pods that run on a Node',
    query: z.object({ node: z.string().min(1) }),
    reply: z.object({ pods: z.array(nodePod) }),
  },
} satisfies Record<string, RouteContract>;
