import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Discovery } from '#core/api/discovery.ts';
import { call } from './call.ts';
import { againIf, isOutage } from './query-client.ts';

export function useDiscovery(context: string): UseQueryResult<Discovery> {
  return useQuery({
    queryKey: ['discovery', context],
    queryFn: ({ signal }) => call(context, 'GET /discovery', { signal }),
    staleTime: 30_000,
    refetchInterval: ({ state }) => againIf(isOutage(state.error)),
  });
}
