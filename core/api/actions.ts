import { z } from 'zod';
import { json, objectRef, pointer, fieldPath, type RouteContract } from './common.ts';

const revision = z.object({
  revision: z.number(),
  ref: objectRef.describe('The ReplicaSet or ControllerRevision that records it'),
  time: z.string().optional().describe('When this template was first rolled out'),
  formerly: z
    .array(z.number())
    .optional()
    .describe(
      'Its earlier numbers, where the cluster records them. A template that comes back gets a new one',
    ),
  current: z.boolean().describe('The object has this template now'),
  template: z.record(z.string(), json),
  images: z.array(z.object({ container: z.string(), image: z.string() })),
  cause: z.string().optional().describe('The annotation kubernetes.io/change-cause'),
  manager: z.string().optional().describe('Who made it, where the owners of its changes still show that'),
  changes: z
    .array(z.object({ pointer, path: fieldPath, before: json.optional(), after: json.optional() }))
    .describe('What a rollback to it changes in the template'),
});
export type Revision = z.infer<typeof revision>;

const revisions = z.object({
  revisions: z.array(revision).describe('Newest first'),
  obstacle: z.string().optional().describe('Why it cannot be rolled back now'),
});
export type Revisions = z.infer<typeof revisions>;

const autoscaler = z.object({
  ref: objectRef,
  min: z.object({ field: z.string().describe('Its key under `spec`'), value: z.number() }),
  max: z.object({ field: z.string(), value: z.number() }),
});
export type Autoscaler = z.infer<typeof autoscaler>;

const scaling = z.object({
  replicas: z.number(),
  autoscalers: z.array(autoscaler),
  warnings: z.array(z.string()).describe('What could not be read'),
});
export type Scaling = z.infer<typeof scaling>;

export const runRequest = z.strictObject({
  uid: z.string().min(1).optional().describe('Another CronJob of the same name is not run'),
  name: z.string().min(1).optional().describe('For the Job. A repeated request with one name makes one Job'),
  reviewed: z.string().optional().describe('The `digest` of a dry run. Another Job than that is not made'),
  dryRun: z.boolean().optional(),
});
export type RunRequest = z.infer<typeof runRequest>;

export const run = z.object({
  job: objectRef,
  images: revision.shape.images,
  digest: z.string(),
  warnings: z.array(z.string()),
});
export type Run = z.infer<typeof run>;

export const actionRoutes = {
  'GET /object/revisions': {
    summary: 'List the revisions of a Deployment, StatefulSet or DaemonSet',
    query: objectRef,
    reply: revisions,
  },
  'GET /object/scaling': {
    summary: 'Read the replicas of an object, and the limits of its autoscalers',
    query: objectRef,
    reply: scaling,
  },
  'POST /object/run': {
    summary: 'Preview or make a Job from a CronJob',
    query: objectRef,
    body: runRequest,
    reply: run,
  },
} satisfies Record<string, RouteContract>;
