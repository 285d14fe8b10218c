import { type FetchQueryOptions, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { TopicUpdate } from '#core/api/socket.ts';
import type { NamespaceTimelineQuery, Timeline } from '#core/api/timeline.ts';
import { call } from '#web/api/call.ts';
import { type TopicReplica, topicHook } from '#web/api/topic.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { useRefresh } from '#web/api/use-refresh.ts';

/** What the cluster remembers, such as Events and revisions, is not watched. */
const REFRESH_MS = 15_000;
const PENDING_MS = 1000;
const FIRST_ENTRIES = 200;
const GROWTH = 3;
/** In how many entries a field's last values are sought. */
const HOVER_ENTRIES = 1000;

export type TimelineTarget = { context: string } & ({ objectRef: ObjectRef } | NamespaceTimelineQuery);

export interface LiveTimeline {
  data: Timeline | undefined;
  /** Why the last read failed, or news is not arriving. `data` is then the last that was read. */
  error: Error | null;
  refetch: () => unknown;
  /** Absent if there are no older entries. */
  readOlder?: () => void;
}

/** A new value at each word from the server. */
interface News {
  told?: object;
  error?: Failure;
}

class NewsReplica implements TopicReplica<'timeline', News> {
  snapshot: News = {};

  apply({ status: { error } }: TopicUpdate<'timeline'>): void {
    this.snapshot = { told: {}, error: error && new Failure(error.code, error.message) };
  }

  interrupt(error: Failure): void {
    this.snapshot = { error };
  }
}

const useNews = topicHook<'timeline', News>('timeline', {}, () => new NewsReplica());

function read({ context, ...target }: TimelineTarget, limit: number, signal: AbortSignal): Promise<Timeline> {
  return 'objectRef' in target
    ? call(context, 'GET /object/timeline', { query: { ...target.objectRef, limit }, signal })
    : call(context, 'GET /timeline', { query: { ...target, limit }, signal });
}

/**
 * The newest changes of an object or in a namespace, kept current. It reaches back as far as the entry `sought`.
 * Asking about an object starts to record it.
 */
export function useTimeline(target: TimelineTarget, sought?: string | null): LiveTimeline {
  const [limit, setLimit] = useState(FIRST_ENTRIES);
  const scope = 'objectRef' in target ? target.objectRef : { namespace: target.namespace };
  const scopeKey = JSON.stringify([target.context, scope]);
  const query = useQuery({
    queryKey: ['timeline', scopeKey, target, limit] as const,
    queryFn: ({ signal }) => read(target, limit, signal),
    // Under another filter, the last reply stays until the next is there.
    placeholderData: (last, lastQuery) => (lastQuery?.queryKey[1] === scopeKey ? last : undefined),
    refetchInterval: ({ state }) => (state.data?.pending ? PENDING_MS : REFRESH_MS),
    // One new entry moves all the others, so comparing them by position finds nothing to share.
    structuralSharing: false,
    gcTime: 0,
  });
  const news = useNews({ context: target.context, ...scope });
  useRefresh(news.told, query.isFetching, query.refetch);
  const error = useLastError(query) ?? (query.data && news.error) ?? null;
  const { data, refetch } = query;
  const readOlder = data?.more ? () => setLimit(data.entries.length * GROWTH) : undefined;
  const isMissing = sought && data?.entries.length === limit && !data.entries.some(({ id }) => id === sought);
  if (isMissing) readOlder?.();
  return { data, error, refetch, readOlder };
}

/** The query for one reading of an object's timeline, which serves until the object changes. */
export function timelineAt(version: {
  context: string;
  objectRef: ObjectRef;
  resourceVersion: string;
}): FetchQueryOptions<Timeline> {
  return {
    queryKey: ['timeline-at', version],
    queryFn: () =>
      call(version.context, 'GET /object/timeline', {
        query: { ...version.objectRef, limit: HOVER_ENTRIES },
      }),
    staleTime: REFRESH_MS,
    gcTime: REFRESH_MS,
  };
}
