import { useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { FreezePlan, FreezeState, Thaw } from '#core/api/freeze.ts';
import { call } from './call.ts';
import { onWrite } from './writes.ts';

export interface FreezeScope {
  context: string;
  namespace: string;
}

/** A teammate may freeze or thaw at any time, and a freeze has no one object to watch. */
const POLL_MS = 20_000;
/** Around its end, the timer is about to lift it. */
const ENDING_POLL_MS = 2000;

const isEnding = (until = ''): boolean => Math.abs(Date.parse(until) - Date.now()) < POLL_MS;

const stateKey = ({ context, namespace }: FreezeScope): unknown[] => [context, 'freeze', namespace];

export function useFreeze(scope: FreezeScope): UseQueryResult<FreezeState> {
  const { context, namespace } = scope;
  const query = useQuery({
    queryKey: stateKey(scope),
    queryFn: ({ signal }) => call(context, 'GET /freeze', { query: { namespace }, signal }),
    refetchInterval: ({ state }) => (isEnding(state.data?.freeze?.until) ? ENDING_POLL_MS : POLL_MS),
  });
  const { data, refetch } = query;
  // Any resume may lift a part of the freeze. A read that is under way began too early to show that.
  useEffect(() => data?.freeze && onWrite(() => void refetch()), [data, refetch]);
  return query;
}

export function useRefreshFreeze(scope: FreezeScope): () => Promise<void> {
  const queryClient = useQueryClient();
  return () => queryClient.invalidateQueries({ queryKey: stateKey(scope) });
}

/** What someone is asked to agree to must not change by itself. */
const AS_SHOWN = { gcTime: 0, refetchOnWindowFocus: false, refetchOnReconnect: false };

export function useFreezePlan({ context, namespace }: FreezeScope): UseQueryResult<FreezePlan> {
  return useQuery({
    queryKey: [context, 'freeze-plan', namespace],
    queryFn: ({ signal }) =>
      call(context, 'POST /freeze', { query: { namespace }, body: { dryRun: true }, signal }),
    ...AS_SHOWN,
  });
}

export function useThawReview({ context, namespace }: FreezeScope): UseQueryResult<Thaw> {
  return useQuery({
    queryKey: [context, 'thaw-review', namespace],
    queryFn: ({ signal }) =>
      call(context, 'POST /thaw', { query: { namespace }, body: { dryRun: true }, signal }),
    ...AS_SHOWN,
  });
}
