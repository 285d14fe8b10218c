import { type QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ApplicationDetail, ApplicationList, ApplicationRef } from '#core/api/applications.ts';
import { call } from '#web/api/call.ts';
import { objectKey } from '#web/api/object.ts';
import { useProblems } from '#web/api/problems.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { useRefresh } from '#web/api/use-refresh.ts';
import { useNow } from '#web/ui/use-now.ts';

// Members are of any kind and namespace, which would take a watch each. So they are read again.
const LIST_AGAIN_MS = 15_000;
/** In an outage, problems come and go all the time. */
const LIST_REST_MS = 1000;
const PAGE_AGAIN_MS = 5000;
const PENDING_AGAIN_MS = 1500;

export interface Scope {
  context: string;
  namespace?: string;
}

export interface Subject {
  context: string;
  application: ApplicationRef;
}

interface Applications {
  data?: ApplicationList;
  /** The members are still being read, and may bring more applications. */
  isCounting: boolean;
  error: Error | null;
  refetch: () => unknown;
}

/** The applications at once, and their members' health when that has been read. */
export function useApplications({ context, namespace }: Scope): Applications {
  const whole = useQuery({
    queryKey: ['applications', context, namespace],
    queryFn: ({ signal }) => call(context, 'GET /applications', { query: { namespace }, signal }),
    refetchInterval: LIST_AGAIN_MS,
    gcTime: 0,
  });
  const quick = useQuery({
    queryKey: ['applications', context, namespace, 'quick'],
    queryFn: ({ signal }) =>
      call(context, 'GET /applications', { query: { namespace, members: 'false' }, signal }),
    enabled: !whole.data,
    gcTime: 0,
  });
  // The server judges members by the problems that are being followed, so a change of those is news here too.
  const { problems } = useProblems({ context, namespace });
  const troubled = problems.map(({ uid, state }) => `${uid} ${state}`).toSorted();
  const resting = useNow(LIST_REST_MS) - whole.dataUpdatedAt < LIST_REST_MS;
  useRefresh(troubled.join(), whole.isFetching || resting, whole.refetch);
  const error = useLastError(whole);
  const early = quick.data?.applications.length ? quick.data : undefined;
  return { data: whole.data ?? early, isCounting: !whole.data && !error, error, refetch: whole.refetch };
}

/** Under the object's key, so that a pause or a resume reads it again. */
const keyOf = ({ context, application }: Subject): unknown[] => [
  ...objectKey(context, application),
  'application',
];

/** A read in flight is let finish, or a busy namespace would leave none that did. */
export const refreshApplication = (queryClient: QueryClient, subject: Subject): Promise<void> =>
  queryClient.invalidateQueries({ queryKey: keyOf(subject) }, { cancelRefetch: false });

export function useApplication({ context, application }: Subject): UseQueryResult<ApplicationDetail> {
  return useQuery({
    queryKey: keyOf({ context, application }),
    queryFn: ({ signal }) => call(context, 'GET /application', { query: application, signal }),
    refetchInterval: ({ state: { data } }) =>
      data?.run?.pending && !data.run.refusal ? PENDING_AGAIN_MS : PAGE_AGAIN_MS,
    gcTime: 0,
  });
}
