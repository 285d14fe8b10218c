import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';
import { unread } from './survey.ts';

const findQuery = z.object({
  name: z.string().trim().min(1).max(253).describe('Any part of a name, in any case'),
  namespace: z
    .string()
    .min(1)
    .optional()
    .describe('Comes first among equal matches, and is searched where not all namespaces can be'),
});
export type FindQuery = z.infer<typeof findQuery>;

const found = z.object({
  objects: z.array(objectRef).describe('The best matches, best first'),
  total: z.number().describe('How many match'),
  searched: z.array(z.string()).describe('The kinds that were searched in full'),
  pending: z.array(z.string()).describe('The kinds that are still being listed. Ask again to learn more'),
  unread: z.array(unread).describe('The kinds that were searched in part, or not at all'),
});
export type Found = z.infer<typeof found>;

export const findRoutes = {
  'GET /find': {
    summary: 'Find objects of the common kinds by name, in every namespace',
    query: findQuery,
    reply: found,
  },
} satisfies Record<string, RouteContract>;
