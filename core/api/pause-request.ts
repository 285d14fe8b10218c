import { z } from 'zod';
import { fieldPath, objectRef } from './common.ts';
import { consent } from './consent.ts';

/** A page that is safe to link to: no other scheme, no credentials, and nothing that a terminal would obey. */
export const webLink = z
  .string()
  .max(2000)
  .regex(/^https?:\/\/[\w.:[\]-]+([/?#][!-~]*)?$/, 'must be an http or https link, with no credentials');

const objectField = z.strictObject({ ref: objectRef, path: fieldPath });
export type ObjectField = z.infer<typeof objectField>;

const proposal = z.strictObject({
  branch: z.string().min(1).max(250).optional(),
  url: webLink.optional().describe('The pull request, or the page that opens it'),
  fields: z.array(objectField).max(200).optional().describe('The changes that it puts in Git'),
  discard: z
    .array(objectField)
    .max(200)
    .optional()
    .describe('The changes that are given up. The resume removes them, unless they have changed again'),
});

/** Apart from the other pause contracts, which import the edit's: an edit can carry one too. */
export const pauseRequest = z.strictObject({
  switch: z.string().optional(),
  reason: z.string().optional(),
  for: z
    .string()
    .optional()
    .describe(
      'Ends this long from now: "90s", "2h", "1h30m", "7d". Pause again to extend; "forever" removes the end',
    ),
  confirm: z
    .boolean()
    .optional()
    .describe('Needed for a switch that does harm. It also accepts any side effect'),
  accept: consent.shape.accept,
  takeOver: z
    .boolean()
    .optional()
    .describe("Make another tool's pause your own, so that it can have a reason and an end"),
  withParent: z.boolean().optional().describe('Also pause the parent that would undo this pause'),
  untilLanded: z
    .boolean()
    .optional()
    .describe(
      'Resume by itself once the source has the fix and nothing else is reverted. False takes that off',
    ),
  proposal: proposal
    .optional()
    .describe(
      'Where the fix waits to be merged. With no `switch`, this and `untilLanded` go to the pause in force',
    ),
});
