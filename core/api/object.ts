import { z } from 'zod';
import type { Shape } from './schema.ts';
import { fieldPath, objectRef, owner, pointer, type RouteContract } from './common.ts';

const ownedField = z.object({
  pointer,
  path: fieldPath,
  owners: z.array(owner),
  whole: z.enum(['list', 'map']).optional().describe('Set when all that the field contains is owned as one'),
});
export type OwnedField = z.infer<typeof ownedField>;

const heldElsewhere = owner.extend({ apiVersion: z.string(), paths: z.array(fieldPath) });
export type HeldElsewhere = z.infer<typeof heldElsewhere>;

const objectView = z.object({
  uid: z.string(),
  resourceVersion: z.string(),
  createdAt: z.string().optional(),
  deletingSince: z.string().optional(),
  yaml: z.string().describe("The editor's text"),
  fields: z.array(ownedField),
  heldElsewhere: z
    .array(heldElsewhere)
    .optional()
    .describe(
      'Claims made at another API version, by names that this one lacks. A field with no owner may be one',
    ),
  hasPodSpec: z.boolean().optional().describe('Whether it is a Pod or holds a template for one'),
  rollout: z
    .enum(['unfinished', 'failed'])
    .optional()
    .describe('Set while a workload is not as its spec asks'),
  shape: z.custom<Shape>().describe('Which lists are keyed and which maps are atomic'),
});
export type ObjectView = z.infer<typeof objectView>;

const revealed = z.object({
  resourceVersion: z.string(),
  encoding: z.enum(['text', 'base64']).describe('A value that is not UTF-8 text stays base64'),
  value: z.string(),
});
export type Revealed = z.infer<typeof revealed>;

export const objectRoutes = {
  'POST /object/reveal': {
    summary: 'Show one value of a Secret',
    query: objectRef,
    body: z.object({ key: z.string() }),
    reply: revealed,
  },
  'GET /object': {
    summary: 'Read an object with the owners of its fields',
    query: objectRef,
    reply: objectView,
  },
} satisfies Record<string, RouteContract>;
