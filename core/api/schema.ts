import { z } from 'zod';
import type { JsonObject } from '#core/json/value.ts';
import { type KindRef, kindRef, type RouteContract } from './common.ts';

/** An OpenAPI v3 document, cut down to the definition `name` and those that it refers to. */
export interface KindSchema extends KindRef {
  name: string;
  document: JsonObject;
}

export const schemaRoutes = {
  'GET /schema': {
    summary: 'Read the OpenAPI v3 definitions of one kind',
    query: kindRef,
    reply: z.object({
      schema: z.custom<KindSchema>().optional().describe('Absent if the cluster publishes none'),
    }),
  },
} satisfies Record<string, RouteContract>;
