import {
  skipToken,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { Repair, RepairRequest } from '#core/api/ownership.ts';
import { call } from '#web/api/call.ts';
import { refreshObject } from '#web/api/object.ts';

interface Repairing {
  preview: UseQueryResult<Repair>;
  write: UseMutationResult<Repair, Error, RepairRequest>;
}

export function useRepair(context: string, query: ObjectRef, request: RepairRequest | undefined): Repairing {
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
  const write = useMutation({
    mutationFn: (body: RepairRequest) => call(context, 'POST /object/ownership', { query, body }),
    onError: () => preview.refetch(),
    onSettled: () => void refreshObject(queryClient, context, query),
  });
  return { preview, write };
}
