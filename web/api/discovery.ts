import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { KindRef } from '#core/api/common.ts';
import type { Discovery, Resource } from '#core/api/discovery.ts';
import { groupOf } from '#core/object/identity.ts';
import { call } from './call.ts';

export function useDiscovery(context: string): UseQueryResult<Discovery> {
  return useQuery({
    queryKey: ['discovery', context],
    queryFn: ({ signal }) => call(context, 'GET /discovery', { signal }),
    staleTime: 30_000,
  });
}

/** The kind, at whichever version the cluster prefers. */
export function findKind(resources: Resource[], { apiVersion, kind }: KindRef): Resource | undefined {
  return resources.find((each) => each.kind === kind && groupOf(each.apiVersion) === groupOf(apiVersion));
}
