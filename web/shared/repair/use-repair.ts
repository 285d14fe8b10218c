import { skipToken, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { Repair, RepairRequest } from '#core/api/ownership.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { refreshObject } from '#web/api/object.ts';
import { useWrite, type Write } from '#web/shared/rights/use-write.ts';

interface Repairing {
  preview: UseQueryResult<Repair>;
  write: Write<RepairRequest, Repair>;
}

export function useRepair(
  context: string,
  query: ObjectRef,
  request: RepairRequest | undefined,
  outcome: { announce: (repair: Repair) => void; onSuccess: () => void },
): Repairing {
  const queryClient = useQueryClient();
  // It does not follow the object: what the user agrees to must not change under their hand.
  const preview = useQuery({
    queryKey: ['repair', context, query, request],
    queryFn: request
      ? ({ signal }) =>
          call(context, 'POST /object/ownership', { query, body: { ...request, dryRun: true }, signal })
      : skipToken,
    staleTime: Infinity,
    gcTime: 0,
  });
  const write = useWrite({
    ...outcome,
    action: `repair the ownership of ${describeRef(query)} in ${context}`,
    async send(body: RepairRequest) {
      try {
        return await call(context, 'POST /object/ownership', { query, body });
      } catch (error) {
        await preview.refetch();
        throw error;
      } finally {
        void refreshObject(queryClient, context, query);
      }
    },
    showsFailure: () => true,
  });
  return { preview, write };
}
