import { z } from 'zod';
import type { JsonObject } from '#core/json/value.ts';
import { type KindRef, kindRef, type RouteContract } from './common.ts';

/** An OpenAPI v3 document, cut down to the definition `name` and those that it refers to. */
export interface KindSchema extends KindRef {
  name: string;
  document: JsonObject;
}

/**
 * How server-side apply divides a value into fields. Only exceptions are spelled out:
 * a map is owned key by key, and a list is owned whole.
 */
export interface Shape {
  /** A map that is owned whole. */
  atomic?: true;
  /** A list whose items are owned one by one, by value. */
  set?: true;
  /** A list whose items are owned one by one, and named by these fields. */
  keys?: string[];
  /** The values of key fields that an item may omit. */
  keyDefaults?: JsonObject;
  fields?: Record<string, Shape>;
  /** The shape of a list's items, or of a map's other values. */
  each?: Shape;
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
