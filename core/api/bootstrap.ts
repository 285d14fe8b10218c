import { z } from 'zod';
import { objectRef, type RouteContract } from './common.ts';

const contract = z.enum(['v1beta1', 'v1beta2']);
export type Contract = z.infer<typeof contract>;

const check = z.object({
  id: z.string(),
  result: z.enum(['pass', 'warn', 'fail']),
  message: z.string().describe('What was found'),
  unchecked: z.boolean().optional().describe('A warning that only says what could not be read'),
  fix: z.string().optional(),
  see: objectRef.optional().describe('The object to look at'),
});
export type Check = z.infer<typeof check>;

const machineFlow = z.object({ ref: objectRef, checks: z.array(check) });
export type MachineFlow = z.infer<typeof machineFlow>;

const bootstrapReport = z.object({
  subject: z.enum(['provider', 'machine', 'cluster']).describe('A config is reported as its Machine is'),
  contract: contract.nullable().describe("Null if no label names one, or if a Cluster's providers differ"),
  checks: z.array(check),
  provider: objectRef.optional().describe("The CRD of a Machine's config"),
  machines: z
    .array(machineFlow)
    .optional()
    .describe("A Cluster's Machines and MachinePools, stuck ones first"),
  unlisted: z.string().optional().describe('Why some of those could not be listed'),
});
export type BootstrapReport = z.infer<typeof bootstrapReport>;

export const bootstrapRoutes = {
  'GET /object/bootstrap': {
    summary: "Check a CRD, a config, a Machine or a Cluster against Cluster API's bootstrap contract",
    query: objectRef,
    reply: bootstrapReport,
  },
} satisfies Record<string, RouteContract>;
