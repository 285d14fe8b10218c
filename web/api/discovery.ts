import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Discovery } from '#core/api/discovery.ts';
import { call } from './call.ts';
import { againIf, isOutage } from './query-client.ts';

/** `fresh` asks again whenever the caller appears, so that it offers a CRD that was installed a moment ago. */
export function useDiscovery(context: string, { fresh = false } = {}): UseQueryResult<Discovery> {
  return useQuery({
    queryKey: ['discovery', context],
    queryFn: ({ signal }) => call(context, 'GET /discovery', { signal }),
    staleTime: 30_000,
    refetchOnMount: fresh ? 'always' : true,
    refetchInterval: ({ state }) => againIf(isOutage(state.error)),
  });
}
