import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { Need } from '#core/api/access.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { PauseRequest, Reconciliation, SwitchView } from '#core/api/pause.ts';
import { call } from './call.ts';
import { objectKey, refreshObject } from './object.ts';

const reconcilersKey = (context: string, ref: ObjectRef): unknown[] => [
  ...objectKey(context, ref),
  'reconcilers',
];

export function useReconcilers(context: string, ref: ObjectRef): UseQueryResult<Reconciliation> {
  return useQuery({
    queryKey: reconcilersKey(context, ref),
    queryFn: ({ signal }) => call(context, 'GET /object/reconcilers', { query: ref, signal }),
    gcTime: 0,
  });
}

/** A switch is flipped on the object that carries it, which may be a reconciler in another namespace. */
export const needToFlip = ({ on }: SwitchView): Need => ({ ...on, verb: 'patch' });

export interface Flip extends PauseRequest {
  verb: 'pause' | 'resume';
}

/** Pauses or resumes. It stays pending until the page shows the new state. */
export function useFlip(context: string, ref: ObjectRef): UseMutationResult<Reconciliation, Error, Flip> {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: ({ verb, ...body }: Flip) => call(context, `POST /object/${verb}`, { query: ref, body }),
    onSettled: () => refreshObject(queryClient, context, ref),
  });
}
