import { useQueryClient } from '@tanstack/react-query';
import { use, useEffect, useEffectEvent } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult, WriteOptions } from '#core/api/edit.ts';
import { type Draft, type DraftFormProps, isDirty } from '#core/draft/draft.ts';
import { editOf } from '#core/draft/history.ts';
import { keyPrefix, type StoredEdit } from '#core/draft/stored.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { objectUrl } from '#web/api/links.ts';
import { refreshObject } from '#web/api/object.ts';
import { leavesDoubt, unfinishedInput, useWrite, type Write } from '#web/shared/rights/use-write.ts';
import { toast, toastWarnings } from '#web/ui/toast.tsx';
import { forgetDraft, historyKey, rememberEdit } from './edit-store.ts';
import { REPLY_LOST, sendEdit } from './send-edit.ts';
import type { Review } from './use-review.ts';
import { ReviewRestarts } from './review-restarts.ts';
import { countOf } from '#core/words.ts';

/** `restarts` are workloads whose restart is to be reviewed once the write has landed. */
type Sequel = { restarts?: ObjectRef[] };
export type Written = EditResult &
  Sequel & {
    edit?: StoredEdit;
    /** The object's version when it was read after the write. */
    readAt?: string;
  };
export type Sent = Sequel & Pick<WriteOptions, 'pause' | 'reason'> & { draft: Draft };
export type Apply = Write<Sent, Written>;

/** The draft of a write that the user left, unless it has landed. A Secret's is kept nowhere else. */
export const draftLeftWith = (key: string): Draft | undefined => unfinishedInput<Sent>(key)?.draft;

function toastApplied(
  { changes, deviations }: Written,
  where: string,
  link?: Parameters<typeof toast>[2],
): void {
  const applied = `Applied ${countOf(changes.length, 'change')} to ${where}`;
  if (deviations?.some(({ expected }) => !expected)) toast(`${applied}, not as reviewed.`, 'warn', link);
  else toast(`${applied}.`, 'good', link);
}

/** Writes a draft. An editor that opens later under the same `key` takes up the write. */
export function useApply(
  { context, objectRef: ref, draft: current, dispatch }: DraftFormProps,
  review: Review,
  key: string,
): Apply {
  const queryClient = useQueryClient();
  const reviewRestarts = use(ReviewRestarts);
  const prefix = keyPrefix(context, ref);
  const name = `${describeRef(ref)} in ${context}`;
  const write: Apply = useWrite({
    key,
    action: `apply your edit to ${name}`,
    async send({ draft, restarts, ...options }): Promise<Written> {
      const result = await sendEdit(context, ref, draft, review.result, options).catch(
        async (error: unknown) => {
          // A fresh review brings back whatever stopped the write, such as a new conflict.
          await Promise.all([review.checkNow(), refreshObject(queryClient, context, ref)]);
          throw error;
        },
      );
      const edit = editOf(result, draft.base.uid, new Date().toISOString());
      if (edit) {
        await rememberEdit(prefix, edit).catch(() =>
          toast('This browser could not add the edit to its history.', 'warn'),
        );
        void queryClient.invalidateQueries({ queryKey: historyKey(prefix) });
      }
      // The write stands even if these fail.
      const view = await call(context, 'GET /object', { query: ref }).catch(() => undefined);
      await forgetDraft(prefix, draft.text).catch(() => undefined);
      dispatch({ type: 'written', text: draft.text, view: view && splitStatus(view).manifest });
      void refreshObject(queryClient, context, ref);
      return { ...result, edit, restarts, readAt: view?.resourceVersion };
    },
    onSuccess(written) {
      // The panel tells the outcome, unless the review of what was typed meanwhile has its place.
      if (isDirty(current) && current.text !== write.variables?.draft.text) toastApplied(written, context);
      if (written.restarts) reviewRestarts?.(context, written.restarts);
    },
    announce(written, away) {
      if (!away) return;
      toastApplied(written, name, { label: 'Open', to: objectUrl(context, ref) });
      if (written.restarts) toast('Nothing was restarted, since you left before the review of that.', 'warn');
      toastWarnings(written);
    },
    showsFailure: ({ draft }) => draft.text === current.text,
  });

  const sent = write.variables?.draft;
  const holdsSent = isDirty(current) && sent?.text === current.text;
  // An editor that opened during the write still has the draft.
  const isOvertaken = !!write.data && sent?.base.resourceVersion === current.base.resourceVersion;
  // A write that was never confirmed has landed once the same text would change nothing.
  const inDoubt = !!write.error && leavesDoubt(write.error);
  const hasMoved = current.live.resourceVersion !== sent?.live.resourceVersion;
  const isFound = inDoubt && hasMoved && review.current && review.result?.method === 'none';
  const hasLanded = holdsSent && (isOvertaken || isFound);
  const conclude = useEffectEvent(() => {
    dispatch({ type: 'written', text: current.text, view: current.live });
    if (!inDoubt) return;
    write.reset();
    toast(REPLY_LOST, 'warn');
    if (write.variables?.restarts) reviewRestarts?.(context, write.variables.restarts);
  });
  useEffect(() => {
    if (hasLanded) conclude();
  }, [hasLanded]);
  return write;
}
