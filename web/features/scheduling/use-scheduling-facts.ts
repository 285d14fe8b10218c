import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { QueryOf } from '#core/api/routes.ts';
import type { SchedulingFacts } from '#core/api/scheduling.ts';
import { call } from '#web/api/call.ts';

const POLL_MS = 5000;
/** Listing Nodes costs the cluster in proportion to their number, so 5,000 are read every 100 s. */
const POLL_MS_PER_NODE = 20;

export const isReadRarely = ({ nodes }: SchedulingFacts): boolean =>
  POLL_MS_PER_NODE * nodes.length > POLL_MS;

export function useSchedulingFacts(
  context: string,
  query: QueryOf<'GET /scheduling/nodes'>,
  { once = false } = {},
): UseQueryResult<SchedulingFacts> {
  return useQuery({
    queryKey: ['scheduling-facts', context, query],
    queryFn: ({ signal }) => call(context, 'GET /scheduling/nodes', { query, signal }),
    refetchInterval: ({ state }) =>
      !once && Math.max(POLL_MS, POLL_MS_PER_NODE * (state.data?.nodes.length ?? 0)),
    refetchOnWindowFocus: ({ state }) => !once && !(state.data && isReadRarely(state.data)),
  });
}
