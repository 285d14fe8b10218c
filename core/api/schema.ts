import { z } from 'zod';
import type { KindSchema } from '#core/schema/kind-schema.ts';
import { kindRef, type RouteContract } from './common.ts';

export const schemaRoutes = {
  'GET /schema': {
    summary: 'Read the OpenAPI v3 definitions of one kind',
    query: kindRef,
    reply: z.object({
      schema: z.custom<KindSchema>().optional().describe('Absent if the cluster publishes none'),
    }),
  },
} satisfies Record<string, RouteContract>;
