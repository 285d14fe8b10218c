import { z } from 'zod';
import { fieldPath, json, objectRef, owner, pointer, type RouteContract } from './common.ts';
import { consent, sideEffects } from './consent.ts';

const repairRequest = z.object({
  action: z.enum(['release', 'hand-over', 'adopt']),
  from: owner.extend({ apiVersion: z.string().optional().describe('Only the entry for this API version') }),
  to: owner.optional().describe('For a hand-over. For an adoption, the applier'),
  pointers: z
    .array(pointer)
    .optional()
    .describe('Fields, with all below them. By default, all that `from` holds'),
  dryRun: z.boolean().optional(),
  uid: z.string().optional().describe('Refuse if the object was replaced'),
  expect: z.string().optional().describe("A preview's `id`: refuse unless the same fields would move"),
  ...consent.shape,
});
export type RepairRequest = z.infer<typeof repairRequest>;

const repair = z.object({
  id: z.string(),
  fields: z.array(
    z.object({
      pointer: pointer.optional().describe('Absent for a claim on a field that the object does not have'),
      path: fieldPath,
      owners: z.array(owner).describe('Who holds it afterwards'),
    }),
  ),
  warnings: z.array(z.string()),
  sideEffects: sideEffects
    .optional()
    .describe('What admission changes along with it: foreseen in a dry run, else as stored'),
});
export type Repair = z.infer<typeof repair>;

const holding = owner.extend({
  apiVersion: z.string(),
  gone: z.boolean().describe('The cluster no longer serves the kind at this API version'),
  alone: z.number().describe('How many fields it holds that no other manager does'),
  shared: z.number(),
  unmatched: z.array(fieldPath).describe('Claims on fields that the object does not have'),
});
/** One entry of managedFields, summed up. */
export type Holding = z.infer<typeof holding>;

const ownership = z.object({
  holdings: z.array(holding),
  reconcilers: z.array(owner).describe('The managers under which its reconcilers write'),
  raw: z.array(json).describe('metadata.managedFields as stored'),
});
export type Ownership = z.infer<typeof ownership>;

export const ownershipRoutes = {
  'GET /object/ownership': {
    summary: "List an object's managers, with what each holds",
    query: objectRef,
    reply: ownership,
  },
  'POST /object/ownership': {
    summary: 'Release, hand over or adopt fields. No value changes, except by admission',
    query: objectRef,
    body: repairRequest,
    reply: repair,
  },
} satisfies Record<string, RouteContract>;
