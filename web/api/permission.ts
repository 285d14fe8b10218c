import { type QueryFunctionContext, useQueries } from '@tanstack/react-query';
import type { Right } from '#core/api/access.ts';
import type { Resource } from '#core/api/discovery.ts';
import { call } from './call.ts';
import { useContextInfo } from './session.ts';

export interface Permission {
  /** Why the action is off, if it is. */
  refusal?: string;
  /** Why the cluster would refuse even a dry run. A read-only context alone allows those. */
  denial?: string;
}

/** One answer for each right. Until the cluster says no it is granted: the cluster has the last word. */
export function usePermissions(context: string, needs: readonly Right[]): Permission[] {
  const { readOnly } = useContextInfo(context);
  return useQueries({
    queries: needs.map((right) => ({
      queryKey: ['access', context, right],
      queryFn: ({ signal }: QueryFunctionContext) => call(context, 'GET /access', { query: right, signal }),
      staleTime: 30_000,
    })),
  }).map(({ data }) => permission(context, readOnly, data?.allowed === false ? data.reason : undefined));
}

/** Whether an action that needs all these rights is on. */
export function usePermission(context: string, needs: readonly Right[]): Permission {
  const { readOnly } = useContextInfo(context);
  return permission(context, readOnly, usePermissions(context, needs).find(({ denial }) => denial)?.denial);
}

function permission(context: string, readOnly: boolean, denial: string | undefined): Permission {
  return { denial, refusal: readOnly ? `${context} is read-only here.` : denial };
}

/** With no namespace chosen there is nothing to ask yet: the user may have the right in just one. */
export function needsToCreate({ apiVersion, kind, namespaced }: Resource, namespace?: string): Right[] {
  return namespaced && !namespace ? [] : [{ verb: 'create', apiVersion, kind, namespace }];
}
