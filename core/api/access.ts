import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';

const right = objectRef.partial({ name: true }).extend({
  verb: z.enum(['create', 'update', 'patch', 'delete']),
  subresource: z.string().optional(),
});
/** Something that a user may or may not do. With no namespace, it is about that of the context. */
export type Right = z.infer<typeof right>;

const access = z.object({ allowed: z.boolean(), reason: z.string().optional().describe('Why not') });
export type Access = z.infer<typeof access>;

export const accessRoutes = {
  'GET /access': {
    summary: 'Ask the cluster whether the user may do something',
    query: right,
    reply: access,
  },
} satisfies Record<string, RouteContract>;
