import { z } from 'zod';
import { fieldPath, json, objectRef, pointer, type RouteContract } from './common.ts';

const source = z.object({
  tool: z.string(),
  repository: z.string().optional().describe('Its URL, without credentials'),
  revision: z.string().optional(),
  path: z.string().optional(),
  chartOnly: z.boolean().optional().describe('`repository` is a Helm repository, and nothing comes from Git'),
});
export type SourceName = z.infer<typeof source>;

const sourceStatus = z.object({
  state: z
    .enum(['none', 'readable', 'not-connected', 'unreadable'])
    .describe('`none` if no reconciler with a source applies the object'),
  source: source.optional(),
  connect: z
    .array(z.string())
    .optional()
    .describe(
      'The URLs of the repositories that are not connected. If `readable`, those that declare its reconciler',
    ),
  valuesOnly: z.boolean().optional().describe('It is a plain Helm release, so a fix goes into no repository'),
  charts: z.array(z.string()).optional().describe('Those of `connect` that are Helm repositories'),
  message: z.string().optional().describe('Why it cannot be read, and what to do'),
});
export type SourceStatus = z.infer<typeof sourceStatus>;

const place = z.object({
  repository: z.string().optional().describe("Only if it is not the source's own"),
  file: z.string().optional().describe("From the repository's root"),
  line: z.number().optional(),
  valuesKey: z.string().optional(),
  reconciler: z
    .object({ ref: objectRef, pointer })
    .optional()
    .describe('The field of a reconciler that sets it, where that leads to no file'),
  commit: z.string().optional().describe('The last to change that line: a key of `commits`'),
});
export type SourcePlace = z.infer<typeof place>;

const sourceField = place.extend({ pointer: pointer.describe('In the live object'), path: fieldPath });
export type SourceField = z.infer<typeof sourceField>;

const drift = z.object({
  pointer,
  path: fieldPath,
  live: json.optional().describe('Absent if the live object lacks the field'),
  source: json.optional().describe('Absent if the source lacks the field'),
  setBy: place.optional().describe("Where the source's value is written"),
  reordered: z
    .boolean()
    .optional()
    .describe("Only the list's order differs. Each side has the keys of its items"),
  hidden: z.boolean().optional().describe("The source's value is or holds a Secret's, which is left out"),
  putBack: z
    .record(z.string(), json)
    .optional()
    .describe('The `merge` for POST /object/change that undoes it. Absent if it is hidden or an order'),
});
export type Drift = z.infer<typeof drift>;

const commit = z.object({ author: z.string(), time: z.string(), subject: z.string() });
export type Commit = z.infer<typeof commit>;

const objectSource = z.object({
  source,
  resourceVersion: z.string().describe('Of the live object that was compared'),
  fields: z
    .array(sourceField)
    .describe('Each value that the source sets, with its origin where that is known'),
  drift: z.array(drift),
  putBack: z
    .record(z.string(), json)
    .optional()
    .describe('The `putBack` of every drift as one, for fields that are valid only together'),
  absent: z.boolean().optional().describe('The source does not have this object, so nothing was compared'),
  estimated: z.boolean().optional().describe('The cluster did not work out the drift. A warning says why'),
  commits: z.record(z.string(), commit),
  warnings: z.array(z.string()),
});
export type ObjectSource = z.infer<typeof objectSource>;

const sourceFile = z.object({
  text: z.string().describe("With a Secret's values hidden"),
  url: z.string().optional().describe('The file on its forge'),
});
export type SourceFile = z.infer<typeof sourceFile>;

export const sourceRoutes = {
  'GET /object/source/status': {
    summary: "Name an object's source, and say whether it can be read. Runs no program",
    query: objectRef,
    reply: sourceStatus,
  },
  'GET /object/source': {
    summary: 'Show where each field comes from, and what differs from the source',
    query: objectRef,
    reply: objectSource,
  },
  'GET /object/source/file': {
    summary: "Read a file that sets one of the object's fields",
    query: objectRef.extend({ file: z.string().min(1), repository: z.string().optional() }),
    reply: sourceFile,
  },
} satisfies Record<string, RouteContract>;
