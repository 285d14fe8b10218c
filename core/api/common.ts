import { z } from 'zod';
import type { Json } from '#core/json/value.ts';

export const json = z.custom<Json>();

export const pointer = z
  .string()
  .regex(/^(\/([^~/]|~[01])*)*$/, 'must be a JSON Pointer, such as /spec/replicas');

/** A path in the notation of managedFields, in which list items are named by their keys. */
export const fieldPath = z.array(z.string()).readonly();

export const kindRef = z.object({ apiVersion: z.string().min(1), kind: z.string().min(1) });
export type KindRef = z.infer<typeof kindRef>;

export const objectRef = kindRef.extend({ namespace: z.string().optional(), name: z.string().min(1) });
export type ObjectRef = z.infer<typeof objectRef>;

export const owner = z.object({
  manager: z.string(),
  operation: z.enum(['Apply', 'Update']),
  subresource: z.string().optional(),
  time: z.string().optional(),
});
export type Owner = z.infer<typeof owner>;

/** One entry of metadata.managedFields. */
export const managedFieldsEntry = owner.extend({ apiVersion: z.string(), fieldsV1: json });
export type ManagedFieldsEntry = z.infer<typeof managedFieldsEntry>;

/** What a route takes and gives. A table of these is keyed by "METHOD /path". */
export interface RouteContract {
  summary: string;
  query?: z.ZodType;
  body?: z.ZodType;
  reply: z.ZodType;
  /** The reply is a line of JSON for each event, and `reply` describes one. A last line may be a failure. */
  streams?: true;
}
