import { type QueryClient, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { ListSnapshot } from '#core/list/replica.ts';
import { nameSelector } from '#core/object/selectors.ts';
import { call } from './call.ts';
import { useLiveList } from './live-list.ts';
import { againIf, isOutage } from './query-client.ts';
import { useRefresh } from './use-refresh.ts';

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
  const queryKey = [...objectKey(context, ref), 'view'];
  const query = useQuery({
    queryKey,
    queryFn: ({ signal }) => call(context, 'GET /object', { query: ref, signal }),
    // An editor must not open on a copy from an earlier visit.
    gcTime: 0,
    // A user may be allowed to read an object but not to list its kind. A failed read may have no change after it.
    refetchInterval: ({ state: { error } }) =>
      againIf(state === 'failed' || isOutage(error) || (!!error && rows.length > 0)),
  });
  const version = state === 'live' ? (rows[0]?.resourceVersion ?? 'absent') : undefined;
  useRefresh(version, query.isFetching, () => {
    // Another component that follows this object may just have begun the read.
    if (queryClient.isFetching({ queryKey }) > 0) return;
    if (query.isError || version !== query.data?.resourceVersion)
      void refreshObject(queryClient, context, ref);
  });
  return query;
}
