import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';
import { health } from './health.ts';
import { unread } from './survey.ts';

const relation = z.enum([
  'owner',
  'child',
  'gateway',
  'attached-route',
  'route',
  'backend',
  'service',
  'selected',
  'autoscaler',
  'scale-target',
  'user',
  'used',
]);
export type Relation = z.infer<typeof relation>;

const use = z.object({
  via: z.enum([
    'env',
    'envFrom',
    'volume',
    'projected',
    'subPath',
    'init-volume',
    'unmounted',
    'volume-driver',
    'pull-secret',
    'tls',
    'claim',
    'claim-template',
    'service-account',
  ]),
  keys: z.array(z.string()).optional().describe('The keys that are read. Absent if all are'),
  needs: z.array(z.string()).optional().describe('The keys without which a Pod does not start'),
});
export type Use = z.infer<typeof use>;

const related = z.object({
  ref: objectRef,
  relation: relation.describe('What it is to the object that was asked about, or to the one at `through`'),
  through: z.number().optional().describe('The index of the entry that it hangs from'),
  state: z
    .enum(['found', 'missing', 'absent', 'unread'])
    .describe('`absent` does not exist and need not. Of `unread` it is not known whether it exists'),
  health: health.optional(),
  uses: z.array(use).optional(),
  idle: z.boolean().optional().describe('It has finished, or is scaled to zero'),
  lackedKeys: z
    .array(z.string())
    .optional()
    .describe('Those that are needed, and that the ConfigMap or Secret lacks'),
  warning: z.string().optional().describe('Such as a key that it lacks'),
});
export type Related = z.infer<typeof related>;

const relatedView = z.object({
  related: z.array(related),
  subject: related.pick({ health: true, warning: true }),
  searched: z.array(z.string()).describe('The kinds that were listed. A reference from another is not found'),
  unread: z.array(unread),
});
export type RelatedView = z.infer<typeof relatedView>;

export const relatedRoutes = {
  'GET /object/related': {
    summary: 'List what an object refers to, and what refers to it',
    query: objectRef,
    reply: relatedView,
  },
} satisfies Record<string, RouteContract>;
