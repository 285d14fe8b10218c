import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { RelatedView } from '#core/api/related.ts';
import { call } from './call.ts';
import { objectKey } from './object.ts';

const REFRESH_MS = 10_000;

/** Polled, since no one watch covers so many kinds. A change of the object itself refreshes it at once. */
export function useRelated(context: string, ref: ObjectRef, enabled = true): UseQueryResult<RelatedView> {
  return useQuery({
    queryKey: [...objectKey(context, ref), 'related'],
    queryFn: ({ signal }) => call(context, 'GET /object/related', { query: ref, signal }),
    enabled,
    refetchInterval: REFRESH_MS,
    // Who uses an object must not be told from an earlier visit.
    gcTime: 0,
  });
}
