import { type QueryClient, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { call } from './call.ts';

/** The prefix of every query about this object, so that they are refreshed together. */
export function objectKey(context: string, { apiVersion, kind, namespace, name }: ObjectRef): unknown[] {
  return ['object', context, { apiVersion, kind, namespace, name }];
}

export function refreshObject(queryClient: QueryClient, context: string, ref: ObjectRef): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: objectKey(context, ref) });
}

/** The object as it is now. Once it is deleted, `error` says so and `data` is the last that was seen. */
export function useObject(context: string, ref: ObjectRef): UseQueryResult<ObjectView> {
  useQueryClient();
  return useQuery({
    queryKey: [...objectKey(context, ref), 'view'],
    queryFn: ({ signal }) => call(context, 'GET /object', { query: ref, signal }),
    // An editor must not open on a copy from an earlier visit.
    gcTime: 0,
  });
}
