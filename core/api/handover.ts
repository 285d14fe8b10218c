import { z } from 'zod';
import type { RouteContract } from './common.ts';
import { problemReport } from './health.ts';
import { manualFinding, pausedFinding, surveyScope, unread } from './survey.ts';
import { fight, gap, timelineEntry } from './timeline.ts';

export const handoverQuery = surveyScope.extend({
  since: z.string().optional().describe('How far back to list changes: "90m", "7d". Without it, 12h'),
});
export type HandoverQuery = z.infer<typeof handoverQuery>;

const handoverChange = timelineEntry
  .omit({ id: true, resourceVersion: true })
  .partial({ origin: true })
  .extend({
    folded: z.number().optional().describe('How many writes it stands for, if more than one'),
    held: z
      .boolean()
      .optional()
      .describe(
        'Known from managedFields alone: `changes` are the fields that the writer holds, as they are now',
      ),
  });
export type HandoverChange = z.infer<typeof handoverChange>;

const facts = z.object({
  context: z.string(),
  namespace: z.string().optional(),
  from: z.string(),
  to: z.string(),
  secrets: z.boolean().describe('Whether Secrets were scanned'),
  problems: problemReport.shape.problems,
  fights: z.array(fight),
  paused: z.array(pausedFinding).describe('Whenever they began'),
  fixes: z.array(manualFinding).describe('Manual changes that the source is not known to have, of any age'),
  changes: z.array(handoverChange).describe('One for each object, writer and reason, oldest first'),
  gaps: z
    .array(gap.required().extend({ namespace: z.string() }))
    .describe('When, between `from` and `to`, a namespace was not recorded'),
  unread: z.array(unread),
  warnings: z.array(z.string()),
});
export type HandoverFacts = z.infer<typeof facts>;

const handover = facts.extend({ markdown: z.string().describe('The report, for people') });
export type Handover = z.infer<typeof handover>;

export const handoverRoutes = {
  'GET /handover': {
    summary:
      'Report what is broken, what is paused, what is not in Git and what changed, for the next on call',
    query: handoverQuery,
    reply: handover,
  },
} satisfies Record<string, RouteContract>;
