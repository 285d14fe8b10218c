import type { ObjectRef } from '#core/api/common.ts';
import type { ChangeRequest, EditResult } from '#core/api/edit.ts';
import { withNote } from '#core/api/failure.ts';
import { type Draft, editRequest } from '#core/draft/draft.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { comparedWithReview } from '#core/edit/stored.ts';
import { call } from '#web/api/call.ts';
import { leavesDoubt } from '#web/shared/rights/use-write.ts';
import { yamlWorker } from './yaml-worker.ts';

export const UNDO_LOST = 'Without the reply, this edit has no Undo.';

export const REPLY_LOST = `The reply was lost, but the object has your change. ${UNDO_LOST}`;

/** Previews or writes a draft, by the route that fits it. */
export function postDraft(
  context: string,
  query: ObjectRef,
  draft: Draft,
  { reviewed, ...options }: Pick<ChangeRequest, 'dryRun' | 'pause' | 'reason' | 'reviewed'>,
  signal?: AbortSignal,
): Promise<EditResult> {
  const { change, base, approved } = draft;
  if (!change)
    return call(context, 'POST /object/edit', { query, body: { ...editRequest(draft), ...options }, signal });
  const body = { change, uid: base.uid, take: approved, reviewed, ...options };
  return call(context, 'POST /object/change', { query, body, signal });
}

async function wasWritten(
  context: string,
  query: ObjectRef,
  draft: Draft,
  { changes }: EditResult,
): Promise<boolean | undefined> {
  const view = splitStatus(await call(context, 'GET /object', { query })).manifest;
  if (view.uid !== draft.base.uid) return undefined;
  if (view.resourceVersion === draft.live.resourceVersion) return false;
  const landed = await yamlWorker.hasLanded(changes, view);
  if (landed !== undefined) return landed;
  // Only the server can compare hidden values.
  return (
    (await postDraft(context, query, { ...draft, base: view }, { dryRun: true })).method === 'none' ||
    undefined
  );
}

/** Writes a draft, once. If the reply is lost, the object itself tells what happened. */
export async function sendEdit(
  context: string,
  ref: ObjectRef,
  draft: Draft,
  reviewed: EditResult | undefined,
  options: Pick<ChangeRequest, 'pause' | 'reason'>,
): Promise<EditResult> {
  try {
    const result = await postDraft(context, ref, draft, { ...options, reviewed: reviewed?.digest });
    return reviewed ? comparedWithReview(result, reviewed) : result;
  } catch (error) {
    if (!reviewed || !leavesDoubt(error)) throw error;
    const written = await wasWritten(context, ref, draft, reviewed).catch(() => undefined);
    if (written === undefined) throw error;
    // The write may still be under way, so this is no proof that it will not land.
    if (!written) throw withNote(error, 'So far the object is without your change. Applying again is safe.');
    return { ...reviewed, warnings: [REPLY_LOST, ...reviewed.warnings] };
  }
}
