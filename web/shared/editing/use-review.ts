import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useId, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult } from '#core/api/edit.ts';
import { type Failure, isFailure } from '#core/api/failure.ts';
import { type Draft, isDirty } from '#core/draft/draft.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { againIf, isOutage } from '#web/api/query-client.ts';
import { postDraft } from './send-edit.ts';

const TYPING_PAUSE_MS = 400;
const AWAIT_SOURCE_MS = 1500;

interface Answer {
  result?: EditResult;
  failure?: Failure;
}

export interface Review extends Answer {
  /** False while the answer is about an earlier text or an earlier state of the object. */
  current: boolean;
  checkNow: () => Promise<unknown>;
}

/** A taint's warning counts the Pods that it evicts. They come and go, so this review is polled. */
const changesTaints = (answer?: Answer): boolean =>
  answer?.result?.changes.some(({ pointer }) => pointer === '/spec/taints') ?? false;

const awaitsSource = (answer?: Answer): boolean =>
  answer?.result?.changes.some(({ forecast }) => forecast.provisional) ?? false;

/** The cluster's dry run of the draft, asked for whenever typing pauses. */
export function useReview(context: string, ref: ObjectRef, draft: Draft): Review {
  const [pausedAt, setPausedAt] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setPausedAt(draft.text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft.text]);

  // A pause or a resume changes the forecasts.
  const reconciling = useReconcilers(context, ref).data;
  const reconcilerStates = [
    reconciling?.reconcilers.map(({ state }) => state),
    reconciling?.switches.map(({ pause }) => pause?.state),
  ];

  // A dialog can review one object while the editor behind it reviews another draft of it.
  const draftId = useId();
  const dirty = isDirty(draft);
  const { data, isPlaceholderData, refetch } = useQuery({
    // Not under the object's key: each change of its status would send the cluster another dry run.
    queryKey: ['review', context, ref, draftId, draft.revision, reconcilerStates],
    queryFn: ({ signal }): Promise<Answer> | Answer =>
      dirty
        ? postDraft(context, ref, draft, { dryRun: true }, signal).then(
            (result) => ({ result }),
            (failure: unknown) => {
              if (isFailure(failure)) return { failure };
              throw failure;
            },
          )
        : // An empty answer, so that the next edit does not begin with the cards of the last.
          {},
    enabled: !dirty || pausedAt === draft.text,
    refetchInterval: ({ state }) =>
      awaitsSource(state.data)
        ? AWAIT_SOURCE_MS
        : againIf(isOutage(state.data?.failure) || changesTaints(state.data)),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  return {
    ...data,
    current: data !== undefined && !isPlaceholderData,
    checkNow: () => refetch(),
  };
}
