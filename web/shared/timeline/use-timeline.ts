import { useQuery } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { NamespaceTimelineQuery, Timeline } from '#core/api/timeline.ts';
import { call } from '#web/api/call.ts';
import { useLastError } from '#web/api/use-last-error.ts';

/** What the cluster remembers, such as Events and revisions, is not watched. */
const REFRESH_MS = 15_000;

export type TimelineTarget = { context: string } & ({ objectRef: ObjectRef } | NamespaceTimelineQuery);

export interface LiveTimeline {
  data: Timeline | undefined;
  /** Why the last read failed. `data` is then the last that was read. */
  error: Error | null;
  refetch: () => unknown;
}

function read({ context, ...target }: TimelineTarget, signal: AbortSignal): Promise<Timeline> {
  return 'objectRef' in target
    ? call(context, 'GET /object/timeline', { query: target.objectRef, signal })
    : call(context, 'GET /timeline', { query: target, signal });
}

/** The changes of an object or in a namespace, kept current. Asking about an object starts to record it. */
export function useTimeline(target: TimelineTarget): LiveTimeline {
  const query = useQuery({
    queryKey: ['timeline', target],
    queryFn: ({ signal }) => read(target, signal),
    refetchInterval: REFRESH_MS,
    gcTime: 0,
  });
  return { data: query.data, error: useLastError(query), refetch: query.refetch };
}
