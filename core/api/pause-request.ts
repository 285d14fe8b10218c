import { z } from 'zod';
import { consent } from './consent.ts';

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
});
