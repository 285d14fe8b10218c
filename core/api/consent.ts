import { z } from 'zod';

export const sideEffects = z
  .array(z.string())
  .describe('What admission would change along with the write, such as adding a sidecar');

/** A yes to side effects. Without one, a write that has any is refused with `conflict` and its `sideEffects`. */
export const consent = z.object({
  confirm: z.boolean().optional().describe('Go ahead whatever admission changes along with the write'),
  accept: z
    .array(z.string())
    .optional()
    .describe('Go ahead with these `sideEffects` only, even with `confirm`'),
});
export type Consent = z.infer<typeof consent>;
