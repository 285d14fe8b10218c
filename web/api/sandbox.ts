import { useQuery } from '@tanstack/react-query';
import type { OpenBranches } from '#core/api/sandbox.ts';
import { stringifyJson } from '#core/json/text.ts';
import { apiUrl } from './base.ts';
import { request } from './call.ts';

/** The newest branch of the sandbox's repository that is not merged. Git is not watched. */
export function useOpenBranch(enabled: boolean): string | undefined {
  const { data } = useQuery({
    queryKey: ['sandbox', 'branches'],
    queryFn: ({ signal }) => request<OpenBranches>(apiUrl('/sandbox/branches'), { signal }),
    enabled,
    refetchInterval: 1500,
    gcTime: 0,
  });
  return enabled ? data?.branches[0] : undefined;
}

export function mergeBranch(branch: string): Promise<OpenBranches> {
  return request(apiUrl('/sandbox/merge'), { method: 'POST', body: stringifyJson({ branch }) });
}
