import { useQuery } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { Summary, Usage } from '#core/api/summary.ts';
import { call } from './call.ts';
import { useLiveList } from './live-list.ts';
import { useLastError } from './use-last-error.ts';
import { useRefresh } from './use-refresh.ts';

/** A read lists every Pod, so the waits grow with their number: 1,000 Pods are read at most every 10 s. */
const REST_MS_PER_POD = 10;
const REST_MS = 500;
/** For what no watch tells of: events, and the end of a grace. */
const POLL_RESTS = 10;
/** As often as metrics-server takes its samples. */
const USAGE_POLL_MS = 15_000;

const restOf = (summary: Summary | undefined): number =>
  Math.max(REST_MS, REST_MS_PER_POD * (summary?.pods.total ?? 0));

interface LiveSummary {
  data: Summary | undefined;
  /** Why the last read failed. `data` is then what was read before. */
  error: Error | null;
  refetch: () => unknown;
}

/** Read again whenever the object or one of its Pods changes. `rarely` is for a reader that shows no events. */
export function useSummary(
  context: string,
  ref: ObjectRef,
  { uid, resourceVersion }: ObjectView,
  { rarely = false } = {},
): LiveSummary {
  const query = useQuery({
    // Not under the object's key: each change of its status would cancel the read in flight.
    queryKey: ['summary', context, uid],
    queryFn: ({ signal }) => call(context, 'GET /object/summary', { query: ref, signal }),
    refetchInterval: ({ state }) => restOf(state.data) * POLL_RESTS * (rarely && !state.error ? 4 : 1),
    gcTime: 0,
  });
  const { data, dataUpdatedAt, isFetching, refetch } = query;
  const labelSelector = data?.pods.selector;
  const { rows } = useLiveList(
    labelSelector
      ? { context, apiVersion: 'v1', kind: 'Pod', namespace: ref.namespace, labelSelector }
      : undefined,
  );

  const [restedAfter, setRestedAfter] = useState(0);
  const rest = restOf(data);
  useEffect(() => {
    const timer = setTimeout(setRestedAfter, rest, dataUpdatedAt);
    return () => clearTimeout(timer);
  }, [dataUpdatedAt, rest]);
  const version = useMemo(() => ({ resourceVersion, rows }), [resourceVersion, rows]);
  // The header and a tab may both ask, and share one read.
  useRefresh(version, isFetching || restedAfter !== dataUpdatedAt, () => refetch({ cancelRefetch: false }));
  return { data, error: useLastError(query), refetch };
}

/** After a failed read it has no figures, as old ones would pass for current. */
export function useUsage(context: string, ref: ObjectRef, summary: Summary): Usage | undefined {
  const { data, error } = useQuery({
    queryKey: ['usage', context, ref],
    queryFn: ({ signal }) => call(context, 'GET /object/usage', { query: ref, signal }),
    refetchInterval: ({ state }) =>
      state.data?.served !== false && Math.max(USAGE_POLL_MS, restOf(summary) * POLL_RESTS),
    gcTime: 0,
  });
  if (!error) return data;
  return { served: true, pods: [], containers: [], problem: `Could not read its usage: ${error.message}` };
}
