import { z } from 'zod';
import { fieldPath, json, objectRef, type RouteContract } from './common.ts';

const counterpart = z.object({
  with: z.enum(['source', 'past', 'namesake']),
  entry: z.string().optional().describe('For `past`: the version just before this entry of the timeline'),
  otherContext: z.string().optional().describe("For `namesake`, if it is not in the object's context"),
  otherNamespace: z.string().optional().describe("For `namesake`, if it is not in the object's namespace"),
});
/** What a live object is compared with. */
export type Counterpart = z.infer<typeof counterpart>;

const fieldDifference = z.object({
  path: fieldPath,
  live: json.optional().describe('Absent if the live object lacks the field'),
  other: json.optional().describe('Absent if the counterpart lacks the field'),
  reordered: z.boolean().optional().describe("Only the list's order differs. Each side has its items' keys"),
  noise: z
    .enum(['generated', 'default'])
    .optional()
    .describe('A tool or the cluster keeps it for its own use, or nobody set it on either side'),
  bring: z
    .record(z.string(), json)
    .optional()
    .describe("The `merge` for POST /object/change that gives the live object the counterpart's value"),
  obstacle: z.string().optional().describe('Why there is no `bring`'),
  setAt: z.string().optional().describe('For `source`: where it sets the field, such as a file and a line'),
});
export type FieldDifference = z.infer<typeof fieldDifference>;

const comparison = z.object({
  differences: z.array(fieldDifference),
  absent: z
    .boolean()
    .optional()
    .describe('For `source`: it does not have this object, so nothing was compared'),
  partial: z.boolean().optional().describe('Other fields may differ too. A warning says why'),
  warnings: z.array(z.string()),
});
export type ObjectComparison = z.infer<typeof comparison>;

export const compareRoutes = {
  'GET /object/comparison': {
    summary: 'Compare an object with its source, a past version, or its namesake elsewhere',
    query: objectRef.extend(counterpart.shape),
    reply: comparison,
  },
} satisfies Record<string, RouteContract>;
