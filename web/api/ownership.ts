import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { Ownership } from '#core/api/ownership.ts';
import { call } from './call.ts';
import { objectKey } from './object.ts';

export function useOwnership(context: string, ref: ObjectRef): UseQueryResult<Ownership> {
  return useQuery({
    queryKey: [...objectKey(context, ref), 'ownership'],
    queryFn: ({ signal }) => call(context, 'GET /object/ownership', { query: ref, signal }),
    gcTime: 0,
  });
}
