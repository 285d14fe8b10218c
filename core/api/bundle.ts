import { z } from 'zod';
import { objectRef, pointer, type RouteContract } from './common.ts';
import { change } from './edit.ts';

const bundleFile = z.strictObject({ name: z.string(), text: z.string() });
export type BundleFile = z.infer<typeof bundleFile>;

const bundlePlan = z
  .strictObject({
    deletes: z.array(z.string()).describe('The uid of each object that the dry run pruned or recreated'),
    takes: z
      .array(z.string())
      .describe('The id of each conflict that it showed, and of each value that it changed or removed'),
  })
  .describe('Binds the run to a dry run. It stops rather than delete or force anything else');
export type BundlePlan = z.infer<typeof bundlePlan>;

const bundleOptions = z.strictObject({
  name: z.string().optional().describe('Makes it a named bundle, which can be pruned and deleted'),
  namespace: z.string().optional().describe("For objects that name none, and for the bundle's record"),
  enforceNamespace: z
    .boolean()
    .optional()
    .describe('An object in another namespace is refused, or in a named bundle brings a warning'),
  plan: bundlePlan.optional(),
  fieldManager: z.string().optional(),
  forceConflicts: z.boolean().optional(),
  take: z
    .array(z.string())
    .optional()
    .describe("The ids of a plan's changes that may be taken from their owners"),
  keep: z
    .array(z.string())
    .optional()
    .describe("The ids of those that are left out, so that the owner's value stays"),
  recreate: z.boolean().optional(),
  prune: z.boolean().optional(),
  applyOnly: z.boolean().optional(),
  sensitiveFields: z.array(pointer).optional(),
  ignoreFields: z.array(pointer).optional(),
  dryRun: z.boolean().optional(),
  wait: z.boolean().optional(),
  waitForCluster: z.boolean().optional(),
  minNodes: z.number().int().min(0).optional(),
  timeout: z.string().optional().describe('A duration, 5m by default'),
});
export type BundleOptions = z.infer<typeof bundleOptions>;

const bundleResult = z.enum([
  'created',
  'configured',
  'unchanged',
  'recreated',
  'pruned',
  'kept',
  'unchecked',
  'skipped',
  'failed',
  'unconfirmed',
]);
export type BundleResult = z.infer<typeof bundleResult>;

const bundleObject = objectRef.extend({
  id: z.string().describe('The same in every event about this object'),
  uid: z.string().optional().describe('Of an object that is pruned, kept or recreated'),
  source: z.object({ file: z.string(), line: z.number() }).optional(),
  stage: z.string().describe('For people: "Definitions", "Wave 2", "Prune"'),
  state: z.enum(['pending', 'applying', 'retrying', 'waiting', 'done']),
  result: bundleResult.optional().describe('In a dry run, what would happen'),
  message: z.string().optional().describe('Why it failed, was kept or is unchecked, or what it waits for'),
  changes: z.array(change).optional().describe('In a dry run, and for conflicts'),
  notes: z.array(z.string()).optional().describe('Warnings, and dropped fields that will stay'),
});
export type BundleObject = z.infer<typeof bundleObject>;

export const bundleEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('objects'),
    objects: z.array(bundleObject).describe('New ones, in order, or new states'),
  }),
  z.object({
    type: z.literal('gate'),
    waitingFor: z.array(z.string()).describe('Empty once the cluster is up'),
  }),
  z.object({
    type: z.literal('done'),
    ok: z.boolean(),
    message: z.string(),
    obstacle: z.string().optional().describe('Why the run ended early'),
    record: objectRef.optional().describe('Where a named bundle is recorded'),
    warnings: z.array(z.string()).optional(),
  }),
]);
export type BundleEvent = z.infer<typeof bundleEvent>;

const bundleName = z.object({ name: z.string(), namespace: z.string().min(1) });
const namedBundle = bundleName.extend({
  createdAt: z.string(),
  namespaces: z.array(z.string()).describe('Those of its record and its members'),
  deleting: z.boolean().describe('Its deletion was begun, and has not finished'),
});
export type NamedBundle = z.infer<typeof namedBundle>;

const bundleMember = objectRef.extend({
  state: z.enum(['ready', 'progressing', 'failed', 'terminating']),
  message: z.string().optional(),
  applyOnly: z.boolean(),
});
export type BundleMember = z.infer<typeof bundleMember>;

export const bundleRoutes = {
  'GET /bundles': {
    summary: 'List the named bundles that touch a namespace, or those of the cluster',
    query: z.object({ namespace: z.string().optional() }),
    reply: z.object({ bundles: z.array(namedBundle) }),
  },
  'GET /bundle': {
    summary: "List a bundle's members with their health",
    query: bundleName,
    reply: z.object({ members: z.array(bundleMember) }),
  },
  'POST /bundle/delete': {
    summary: 'Delete a named bundle, by the rules of pruning',
    query: bundleName,
    body: z.object({ dryRun: z.boolean().optional(), plan: bundlePlan.optional() }),
    reply: bundleEvent,
    streams: true,
  },
  'POST /bundle/apply': {
    summary: 'Plan or apply manifests in stages. Closing the request stops it',
    body: bundleOptions.extend({ files: z.array(bundleFile) }),
    reply: bundleEvent,
    streams: true,
  },
} satisfies Record<string, RouteContract>;
