import { z } from 'zod';
import { fieldPath, json, objectRef, owner, pointer, type RouteContract } from './common.ts';

export const forecast = z.object({
  verdict: z.enum(['stays', 'reverted', 'blocks', 'unknown']),
  reason: z.string(),
  by: z.string().optional(),
  when: z.enum(['now', 'interval', 'next-deploy']).optional(),
});
export type Forecast = z.infer<typeof forecast>;

const change = z.object({
  id: z.string(),
  pointer,
  path: fieldPath,
  op: z.enum(['add', 'replace', 'remove', 'reorder']),
  before: json.optional(),
  after: json.optional(),
  takenFrom: z.array(owner),
  forecast,
  note: z.string().optional().describe('Why the outcome is not what was typed'),
});
export type Change = z.infer<typeof change>;

/** A field that the draft and someone else both changed since the base was opened. */
const overlap = z.object({ pointer, path: fieldPath, mine: json.optional(), theirs: json.optional() });
export type Overlap = z.infer<typeof overlap>;

const editRequest = z.object({
  uid: z.string().min(1),
  base: z.string().describe('The text that was opened'),
  draft: z.string().describe('The edited text'),
  resourceVersion: z.string().optional().describe('That of the base'),
  take: z.union([z.array(z.string()), z.literal('all')]).optional(),
  dryRun: z.boolean().optional(),
});
export type EditRequest = z.infer<typeof editRequest>;

const editResult = z.object({
  method: z.enum(['apply', 'patch', 'none']),
  changes: z.array(change),
  warnings: z.array(z.string()),
});
export type EditResult = z.infer<typeof editResult>;

export const editRoutes = {
  'POST /object/edit': {
    summary: 'Preview or write an edit',
    query: objectRef,
    body: editRequest,
    reply: editResult,
  },
} satisfies Record<string, RouteContract>;
