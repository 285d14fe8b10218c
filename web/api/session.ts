import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ContextInfo, Session } from '#core/api/session.ts';
import { apiUrl } from './base.ts';
import { request } from './call.ts';

export function useSession(): UseQueryResult<Session> {
  return useQuery({
    queryKey: ['session'],
    queryFn: ({ signal }) => request<Session>(apiUrl('/contexts'), { signal }),
    staleTime: 60_000,
    // The kubeconfig may change at any time.
    refetchInterval: ({ state }) => (state.data ? 3000 : false),
  });
}

/** The shell shows no screen until its context is known, so the cautious fallback is rarely seen. */
export function useContextInfo(context: string): ContextInfo {
  const found = useSession().data?.contexts.find(({ name }) => name === context);
  return found ?? { name: context, namespace: 'default', readOnly: true, protected: true, sandbox: false };
}
