import type { BulkChangeRequest, BulkEvent, Outcome, RunOptions } from '#core/api/bulk.ts';
import { editOf } from '#core/draft/history.ts';
import { keyPrefix } from '#core/draft/stored.ts';
import { comparedWithReview } from '#core/edit/stored.ts';
import { describeRef } from '#core/object/identity.ts';
import { stream } from '#web/api/call.ts';
import { rememberEdit } from '#web/shared/editing/edit-store.ts';
import type { BulkReviewRequest } from './open-bulk-review.tsx';

/** What the user agreed to for one object. */
export type Agreed = Pick<BulkChangeRequest['objects'][number], 'uid' | 'take' | 'pause' | 'reviewed'>;

/** Previews or writes those of a request's objects that are in `agreed`, by the route that fits it. */
export function sendBulk(
  request: BulkReviewRequest,
  agreed: ReadonlyMap<string, Agreed>,
  options: RunOptions,
  signal?: AbortSignal,
): AsyncIterable<BulkEvent> {
  const { context } = request;
  const chosen = <Item extends BulkReviewRequest['objects'][number]>(objects: Item[]): (Item & Agreed)[] =>
    objects
      .filter((item) => agreed.has(describeRef(item)))
      .map((item) => Object.assign({}, item, agreed.get(describeRef(item))));
  if ('undoes' in request)
    return stream(context, 'POST /objects/undo', {
      body: { ...options, objects: chosen(request.objects) },
      signal,
    });
  if ('runs' in request)
    return stream(context, 'POST /objects/run', {
      body: { ...options, objects: chosen(request.objects) },
      signal,
    });
  const body = { ...options, change: request.change, objects: chosen(request.objects) };
  return stream(context, 'POST /objects/change', { body, signal });
}

/** Holds a result against its preview, and adds it to the object's own history, which outlives the dialog. */
export async function recorded(context: string, outcome: Outcome, preview?: Outcome): Promise<Outcome> {
  const { ref, uid, status, result } = outcome;
  if (status !== 'done' || !result || !uid) return outcome;
  const edit = editOf(result, uid, new Date().toISOString());
  const warnings: string[] = [];
  if (edit) {
    await rememberEdit(keyPrefix(context, ref), edit, { isOfSelection: true }).catch(() =>
      warnings.push('This browser could not add the change to its history.'),
    );
  }
  return {
    ...outcome,
    warnings,
    result: preview?.result ? comparedWithReview(result, preview.result) : result,
  };
}
