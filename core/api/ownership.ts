import { z } from 'zod';
import { fieldPath, objectRef, owner, pointer, type RouteContract } from './common.ts';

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
});
export type Repair = z.infer<typeof repair>;

export const ownershipRoutes = {
  'POST /object/ownership': {
    summary: 'Release, hand over or adopt fields. No value changes',
    query: objectRef,
    body: repairRequest,
    reply: repair,
  },
} satisfies Record<string, RouteContract>;
