import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';

const need = objectRef.partial({ name: true }).extend({
  verb: z.enum(['create', 'update', 'patch', 'delete']),
  subresource: z.string().optional(),
});
/** The right that an action needs. With no namespace, it is about that of the context. */
export type Need = z.infer<typeof need>;

const access = z.object({ allowed: z.boolean(), reason: z.string().optional().describe('Why not') });
export type Access = z.infer<typeof access>;

export const accessRoutes = {
  'GET /access': { summary: 'Ask the cluster whether the user may do something', query: need, reply: access },
} satisfies Record<string, RouteContract>;
