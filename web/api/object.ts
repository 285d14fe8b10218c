import { type QueryClient, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { ListSnapshot } from '#core/list/replica.ts';
import { nameSelector } from '#core/object/selectors.ts';
import { call } from './call.ts';
import { useLiveList } from './live-list.ts';
import { useRefresh } from './use-refresh.ts';

/** For a user who may read an object but not list its kind. */
const POLL_MS = 5000;

/** The prefix of every query about this object, so that they are refreshed together. */
export function objectKey(context: string, { apiVersion, kind, namespace, name }: ObjectRef): unknown[] {
  return ['object', context, { apiVersion, kind, namespace, name }];
}

export function refreshObject(queryClient: QueryClient, context: string, ref: ObjectRef): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: objectKey(context, ref) });
}

/** The object's own row of its kind's list. */
export function useObjectRow(context: string, { name, ...scope }: ObjectRef): ListSnapshot {
  return useLiveList({ context, ...scope, fieldSelector: nameSelector(name) });
}

/** The object as it is now. Once it is deleted, `error` says so and `data` is the last that was seen. */
export function useObject(context: string, ref: ObjectRef): UseQueryResult<ObjectView> {
  const queryClient = useQueryClient();
  const { rows, state } = useObjectRow(context, ref);
  const query = useQuery({
    queryKey: [...objectKey(context, ref), 'view'],
    queryFn: ({ signal }) => call(context, 'GET /object', { query: ref, signal }),
    // An editor must not open on a copy from an earlier visit.
    gcTime: 0,
    refetchInterval: state === 'failed' && POLL_MS,
  });
  const version = state === 'live' ? (rows[0]?.resourceVersion ?? 'absent') : undefined;
  useRefresh(version, query.isFetching, () => {
    if (query.isError || version !== query.data?.resourceVersion)
      void refreshObject(queryClient, context, ref);
  });
  return query;
}
