import { z } from 'zod';
import { fieldPath, json, objectRef, pointer, type RouteContract } from './common.ts';
import { objectChange } from './edit.ts';

const MOST_OBJECTS = 100;

const proposal = z.union([
  z.strictObject({
    base: z.string().describe('The text that was opened'),
    draft: z.string().describe('The edited text'),
  }),
  objectChange,
]);
export type Proposal = z.infer<typeof proposal>;

const target = z.strictObject({
  ref: objectRef,
  changes: z
    .array(z.string())
    .optional()
    .describe('The `id` of each change to keep. By default, every manual change that the source lacks'),
  fields: z.array(pointer).optional().describe('Or the changes at, inside or around these fields'),
  proposal: proposal
    .optional()
    .describe('An edit to commit in place of the manual changes. It is not applied'),
});
export type CommitTarget = z.infer<typeof target>;

const commitRequest = z.strictObject({
  objects: z
    .array(target)
    .min(1)
    .max(MOST_OBJECTS)
    .describe('Whose sources are in one repository and branch'),
  shared: z.boolean().optional().describe('Edit a file that other objects or deployments are built from'),
});
export type CommitRequest = z.infer<typeof commitRequest>;

const change = z.object({
  id: z.string().describe('Unique within its object'),
  ref: objectRef,
  pointer,
  path: fieldPath,
  before: json.optional().describe("The source's value. Absent if it lacks the field"),
  after: json.optional().describe('The value to commit. Absent to delete the field'),
  reordered: z
    .boolean()
    .optional()
    .describe("Only the list's order differs. Each side has the keys of its items"),
  manual: z.boolean().describe("Known to be made by hand, and so chosen by default. An autoscaler's is not"),
  chosen: z.boolean(),
});
export type CommitChange = z.infer<typeof change>;

const commitPreview = z.object({
  proof: z
    .enum(['exact', 'wider', 'none'])
    .describe(
      'Rendered with the edit, the source changes in the chosen fields alone, in more, or there is no edit',
    ),
  files: z.array(
    z.object({ path: z.string(), diff: z.string().describe('Unified, as `git apply` takes it') }),
  ),
  values: z
    .record(z.string(), json)
    .optional()
    .describe("For a Helm release with no repository, what to merge into the user's values"),
  valuesAdvice: z.string().optional().describe('What to do with `values`'),
  alsoChanges: z.array(z.string()),
  unplaced: z.array(z.object({ ref: objectRef, id: z.string().optional(), pointer, reason: z.string() })),
  changes: z.array(change).describe('All that could be committed, chosen or not'),
  sharedOffer: z
    .array(z.string())
    .optional()
    .describe('Set if `shared` would edit a shared file instead: what else that changes'),
  repository: z.string().optional().describe('Its URL, without credentials'),
  base: z
    .object({ branch: z.string(), commit: z.string() })
    .optional()
    .describe('The branch that the reconciler follows, and where it was for this proof'),
  suggested: z.object({ branch: z.string(), message: z.string() }),
  cannotPush: z.string().optional().describe('Why a push would be refused, where that is known beforehand'),
  paused: z
    .boolean()
    .describe('Whether a pause of ours covers one of the objects, so that `untilLanded` applies'),
  warnings: z.array(z.string()),
  fingerprint: z.string().describe('Of the lines that change, and of what else they change'),
});
export type CommitPreview = z.infer<typeof commitPreview>;

const deliveryRequest = commitRequest.extend({
  approved: z
    .string()
    .optional()
    .describe('The `fingerprint` that was shown. If it differs, the reply is `stale` with the new `commit`'),
  wider: z
    .boolean()
    .optional()
    .describe('Allow what `alsoChanges` lists. Unlike `shared`, it has no shared file edited'),
  branch: z.string().min(1).max(200).optional(),
  message: z.string().trim().min(1).max(10_000).optional(),
  push: z.boolean().optional().describe('Without it the branch stays on this machine'),
  untilLanded: z.boolean().optional().describe('After the push, let the pause end once the fix is merged'),
  removeRest: z
    .boolean()
    .optional()
    .describe('That resume also removes the manual changes that were not chosen'),
});
export type DeliveryRequest = z.infer<typeof deliveryRequest>;

const delivery = commitPreview.extend({
  branch: z.string(),
  commit: z.string(),
  pushed: z.boolean(),
  url: z.string().optional().describe('After a push, the page that opens the pull request'),
  untilLanded: z
    .boolean()
    .optional()
    .describe('Whether the pause will end by itself. If not, a warning says why'),
});
export type Delivery = z.infer<typeof delivery>;

export const commitRoutes = {
  'POST /commit/preview': {
    summary: 'Find and prove the edit that puts changes into their source. Writes nothing',
    body: commitRequest,
    reply: commitPreview,
  },
  'POST /commit': {
    summary: 'Prove that edit again, commit it on a new branch, and push if asked',
    body: deliveryRequest,
    reply: delivery,
  },
} satisfies Record<string, RouteContract>;
