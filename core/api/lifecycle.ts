import { z } from 'zod';
import { kindRef, objectRef, type RouteContract } from './common.ts';
import { meantBinary } from './edit.ts';
import { forecast } from './edit.ts';

const uid = z.string().min(1);

export const objectEvent = z.object({
  uid,
  warning: z.boolean(),
  reason: z.string(),
  message: z.string(),
  source: z.string(),
  count: z.number(),
  lastSeen: z.string(),
});
export type ObjectEvent = z.infer<typeof objectEvent>;

const createRequest = z.object({
  yaml: z.string(),
  namespace: z.string().optional().describe("For a manifest that names none. By default, the context's"),
  binary: meantBinary,
});
export type CreateRequest = z.infer<typeof createRequest>;

const created = z.object({ ref: objectRef, warnings: z.array(z.string()) });
export type Created = z.infer<typeof created>;

/** Objects of one kind that go with a deletion for one reason. */
const casualties = kindRef.extend({
  cause: z.enum(['owned', 'contained', 'defined', 'pruned']),
  count: z.number(),
  examples: z.array(objectRef),
});
export type Casualties = z.infer<typeof casualties>;

const deletionPreview = z.object({
  uid,
  refusal: z.string().optional().describe('Why Kadastre will not delete it'),
  casualties: z.array(casualties),
  unread: z.array(z.object({ what: z.string(), message: z.string() })).describe('Where more may be'),
  warnings: z.array(z.string()),
  finalizers: z.array(z.string()),
  forecast: forecast.describe('"reverted" means that it will be brought back'),
});
export type DeletionPreview = z.infer<typeof deletionPreview>;

export const lifecycleRoutes = {
  'GET /object/events': {
    summary: "List an object's events, newest first",
    query: objectRef.extend({ uid }),
    reply: z.object({ events: z.array(objectEvent) }),
  },
  'POST /object/create': {
    summary: 'Create an object whose name is free, or is made from its generateName',
    body: createRequest,
    reply: created,
  },
  'GET /object/deletion': {
    summary: 'Say what deleting an object would do',
    query: objectRef,
    reply: deletionPreview,
  },
  'POST /object/delete': {
    summary: 'Delete an object and its dependents',
    query: objectRef,
    body: z.object({ uid }),
    reply: z.object({ gone: z.boolean().describe('False while a grace period or a finalizer holds it') }),
  },
} satisfies Record<string, RouteContract>;
