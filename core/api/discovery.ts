import { z } from 'zod';
import { kindRef, type RouteContract } from './common.ts';

const resource = kindRef.extend({
  plural: z.string(),
  singular: z.string(),
  shortNames: z.array(z.string()),
  namespaced: z.boolean(),
  verbs: z.array(z.string()),
  subresources: z.array(z.string()),
});
export type Resource = z.infer<typeof resource>;

const discovery = z.object({
  resources: z.array(resource).describe('Each kind once, at its preferred version'),
  failures: z.array(z.object({ apiVersion: z.string(), message: z.string() })),
});
export type Discovery = z.infer<typeof discovery>;

export const discoveryRoutes = {
  'GET /discovery': { summary: 'List the kinds that the cluster serves', reply: discovery },
} satisfies Record<string, RouteContract>;
