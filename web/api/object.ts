import { type QueryClient, useQuery, useQueryClient } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { ObjectUpdate, TopicStatus } from '#core/api/socket.ts';
import type { ListSnapshot } from '#core/list/replica.ts';
import { nameSelector } from '#core/object/selectors.ts';
import { call } from './call.ts';
import { useLiveList } from './live-list.ts';
import { againIf, isOutage } from './query-client.ts';
import { topicHook, type TopicReplica } from './topic.ts';
import { useLastError } from './use-last-error.ts';
import { useRefresh } from './use-refresh.ts';

/** The prefix of every query about this object, so that they are refreshed together. */
export function objectKey(context: string, { apiVersion, kind, namespace, name }: ObjectRef): unknown[] {
  return ['object', context, { apiVersion, kind, namespace, name }];
}

export function refreshObject(queryClient: QueryClient, context: string, ref: ObjectRef): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: objectKey(context, ref) });
}

/** The object's own row of its kind's list. */
export function useObjectRow(context: string, { name, ...scope }: ObjectRef): ListSnapshot {
  return useLiveList({ context, ...scope, fieldSelector: nameSelector(name) });
}

interface Watched {
  /** The last version that the server sent. Null says that there is no such object. */
  newest?: ObjectView | null;
  state: TopicStatus['state'];
  error?: Failure;
}

const NOT_WATCHED_YET: Watched = { state: 'loading' };

class ObjectReplica implements TopicReplica<'object', Watched> {
  snapshot = NOT_WATCHED_YET;

  apply({ versions = [], status: { state, error } }: ObjectUpdate): void {
    const newest = versions.length > 0 ? versions.at(-1) : this.snapshot.newest;
    this.snapshot = { newest, state, error: error && new Failure(error.code, error.message) };
    // After a reconnection, the server may never have seen the version that the page still shows.
    if (isOutage(this.snapshot.error) && newest) this.snapshot.state = 'stale';
  }

  interrupt(error: Failure): void {
    this.snapshot = { ...this.snapshot, state: this.snapshot.newest ? 'stale' : 'failed', error };
  }
}

const useWatched = topicHook('object', NOT_WATCHED_YET, () => new ObjectReplica());

/** False where that cannot be told: an aggregated API's resourceVersions need not be numbers. */
function isNewer({ resourceVersion: a }: ObjectView, { resourceVersion: b }: ObjectView): boolean {
  return /^\d+$/.test(a) && /^\d+$/.test(b) && BigInt(a) > BigInt(b);
}

export interface LiveObject {
  data: ObjectView | undefined;
  /** Why the last read failed. It stays while the next is under way. */
  error: Error | null;
  /** Why changes are not arriving. */
  unwatched: Failure | undefined;
  refetch: () => unknown;
}

/**
 * The object as it is now: read once, then followed over the socket. Once it is deleted, `error` says so and
 * `data` is the last that was seen.
 */
export function useObject(context: string, ref: ObjectRef): LiveObject {
  const queryClient = useQueryClient();
  const { apiVersion, kind, namespace, name } = ref;
  const watched = useWatched({ context, apiVersion, kind, namespace, name });
  const { newest, state } = watched;
  const queryKey = [...objectKey(context, ref), 'view'];
  /** Whether a read or the watch brings a new version, all else that is known of the object is then old. */
  function refreshOthers(): void {
    void queryClient.invalidateQueries({
      queryKey: objectKey(context, ref),
      predicate: (other) => other.queryKey.at(-1) !== 'view',
    });
  }
  const query = useQuery({
    queryKey,
    async queryFn({ signal }) {
      const view = await call(context, 'GET /object', { query: ref, signal });
      const shown = queryClient.getQueryData<ObjectView>(queryKey);
      if (shown && shown.resourceVersion !== view.resourceVersion) refreshOthers();
      return view;
    },
    // An editor must not open on a copy from an earlier visit.
    gcTime: 0,
    // Polls for a user who may read the object but not list its kind, and after a read that should have worked.
    refetchInterval: ({ state: { error } }) =>
      againIf(state === 'failed' || isOutage(error) || (!!error && !!newest)),
  });

  useRefresh(state === 'live' ? newest : undefined, query.isFetching, () => {
    // Another component that follows this object may just have dealt with this version.
    const { data, error, fetchStatus } = queryClient.getQueryState<ObjectView>(queryKey) ?? {};
    if (fetchStatus === 'fetching') return;
    const shown = error ? undefined : data;
    if (newest && newest.resourceVersion === shown?.resourceVersion) return;
    if (newest && shown && isNewer(newest, shown)) {
      queryClient.setQueryData(queryKey, newest);
      refreshOthers();
    } else {
      // It is gone, the last read failed, or a read has overtaken the watch. A new read settles each of these.
      void refreshObject(queryClient, context, ref);
    }
  });

  const error = useLastError(query);
  const unwatched = state === 'stale' ? watched.error : undefined;
  return { data: query.data, error, unwatched, refetch: query.refetch };
}
