import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import type { Dispatch } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult } from '#core/api/edit.ts';
import { type Draft, type DraftEvent, editRequest } from '#core/draft/draft.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { call } from '#web/api/call.ts';
import { refreshObject } from '#web/api/object.ts';
import { toast } from '#web/ui/toast.tsx';
import type { Review } from './use-review.ts';
import { countOf } from './wording.ts';

export type Write = UseMutationResult<EditResult, Error, Draft>;

export function useWrite(
  context: string,
  ref: ObjectRef,
  dispatch: Dispatch<DraftEvent>,
  review: Review,
): Write {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: (draft) => call(context, 'POST /object/edit', { query: ref, body: editRequest(draft) }),
    async onSuccess({ changes, warnings }, { text }) {
      // The write stands even if this read fails.
      const view = await call(context, 'GET /object', { query: ref }).catch(() => undefined);
      dispatch({ type: 'written', text, view: view && splitStatus(view).manifest });
      toast(`Applied ${countOf(changes.length, 'change')} to ${context}.`);
      for (const warning of warnings) toast(warning, 'warn');
      void refreshObject(queryClient, context, ref);
    },
    // A fresh review brings back whatever stopped the write, such as a new conflict.
    onError: () => Promise.all([review.checkNow(), refreshObject(queryClient, context, ref)]),
    // Never queue a write to be sent later, unwatched.
    networkMode: 'always',
    gcTime: 0,
  });
}
