import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import { type Dispatch, useEffect, useEffectEvent } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult } from '#core/api/edit.ts';
import type { PauseRequest } from '#core/api/pause.ts';
import { type Draft, type DraftEvent } from '#core/draft/draft.ts';
import { editOf } from '#core/draft/history.ts';
import { keyPrefix, type StoredEdit } from '#core/draft/stored.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { call } from '#web/api/call.ts';
import { refreshObject } from '#web/api/object.ts';
import { toast } from '#web/ui/toast.tsx';
import { rememberEdit } from './edit-store.ts';
import { leavesDoubt, REPLY_LOST, sendEdit } from './send-edit.ts';
import type { Review } from './use-review.ts';
import { countOf } from '#core/words.ts';

export type Written = EditResult & { edit?: StoredEdit };
export type Write = UseMutationResult<Written, Error, { draft: Draft; pause?: PauseRequest }>;

export function useWrite(
  context: string,
  ref: ObjectRef,
  current: Draft,
  dispatch: Dispatch<DraftEvent>,
  review: Review,
): Write {
  const queryClient = useQueryClient();
  const write: Write = useMutation({
    mutationKey: ['edit', context, ref],
    async mutationFn({ draft, pause }): Promise<Written> {
      const result = await sendEdit(context, ref, draft, review.result, pause);
      return { ...result, edit: editOf(result, draft.base.uid, new Date().toISOString()) };
    },
    async onSuccess({ changes, edit }, { draft: { text } }) {
      if (edit) {
        await rememberEdit(keyPrefix(context, ref), edit).catch(() =>
          toast('This browser could not add the edit to its history.', 'warn'),
        );
      }
      // The write stands even if this read fails.
      const view = await call(context, 'GET /object', { query: ref }).catch(() => undefined);
      dispatch({ type: 'written', text, view: view && splitStatus(view).manifest });
      toast(`Applied ${countOf(changes.length, 'change')} to ${context}.`);
      void refreshObject(queryClient, context, ref);
    },
    // A fresh review brings back whatever stopped the write, such as a new conflict.
    onError: () => Promise.all([review.checkNow(), refreshObject(queryClient, context, ref)]),
    // Never queue a write to be sent later, unwatched.
    networkMode: 'always',
    gcTime: 0,
  });

  // A write that was never confirmed has landed once the same text would change nothing.
  const inDoubt = write.isError && leavesDoubt(write.error) && write.variables.draft.text === current.text;
  const hasMoved = current.live.resourceVersion !== write.variables?.draft.live.resourceVersion;
  const hasLanded = inDoubt && hasMoved && review.current && review.result?.method === 'none';
  const conclude = useEffectEvent(() => {
    write.reset();
    dispatch({ type: 'written', text: current.text, view: current.live });
    toast(REPLY_LOST, 'warn');
  });
  useEffect(() => {
    if (hasLanded) conclude();
  }, [hasLanded]);
  return write;
}
