import { useQueryClient } from '@tanstack/react-query';
import { useCallback } from 'react';
import type { KindRef } from '#core/api/common.ts';
import type { KindSchema } from '#core/api/schema.ts';
import { call } from './call.ts';

/** Finds the schema of a kind, if the cluster has one to give. Help is optional, so a failure is no error. */
export function useSchemas(context: string): (kind: KindRef) => Promise<KindSchema | undefined> {
  const queries = useQueryClient();
  return useCallback(
    async (kind) => {
      const reply = await queries
        .fetchQuery({
          queryKey: ['schema', context, kind],
          queryFn: () => call(context, 'GET /schema', { query: kind }),
          // The schema of a new CRD takes a moment to be published.
          staleTime: ({ state }) => (state.data?.schema ? 5 * 60_000 : 2000),
          retry: false,
        })
        .catch(() => undefined);
      return reply?.schema;
    },
    [queries, context],
  );
}
