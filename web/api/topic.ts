import { useCallback, useSyncExternalStore } from 'react';
import type { Failure } from '#core/api/failure.ts';
import type { Topic, TopicQuery, TopicUpdate } from '#core/api/socket.ts';
import { subscribe } from './socket.ts';

/** The page's copy of what a topic sends. It outlives a lost connection. */
export interface TopicReplica<Name extends Topic, Snapshot> {
  readonly snapshot: Snapshot;
  apply(update: TopicUpdate<Name>): void;
  /** The updates that follow are those of a new connection. */
  startOver?(): void;
  interrupt(error: Failure): void;
  /** What to add to the query so that a new connection goes on from here. Without it the topic starts over. */
  resume?(): Partial<TopicQuery<Name>>;
}

interface Followed<Snapshot> {
  read(): Snapshot;
  listeners: Set<() => void>;
  unsubscribe(): void;
}

/**
 * Makes the hook for a topic. Components that ask the same query share one subscription, which lasts while any
 * is mounted. With no query, the hook gives `initial`.
 */
export function topicHook<Name extends Topic, Snapshot>(
  topic: Name,
  initial: Snapshot,
  createReplica: () => TopicReplica<Name, Snapshot>,
): (query: TopicQuery<Name> | undefined) => Snapshot {
  const byQuery = new Map<string, Followed<Snapshot>>();

  function start(key: string): Followed<Snapshot> {
    const replica = createReplica();
    const listeners = new Set<() => void>();
    const unsubscribe = subscribe({
      topic,
      get query() {
        return { ...(JSON.parse(key) as TopicQuery<Name>), ...replica.resume?.() };
      },
      onUpdate(update) {
        replica.apply(update);
        for (const listener of listeners) listener();
      },
      onClose: () => replica.startOver?.(),
      onInterrupt(error) {
        replica.interrupt(error);
        for (const listener of listeners) listener();
      },
    });
    return { read: () => replica.snapshot, listeners, unsubscribe };
  }

  function join(key: string, listener: () => void): () => void {
    const followed = byQuery.get(key) ?? start(key);
    byQuery.set(key, followed);
    followed.listeners.add(listener);
    return () => {
      followed.listeners.delete(listener);
      if (followed.listeners.size > 0) return;
      followed.unsubscribe();
      byQuery.delete(key);
    };
  }

  return function useTopic(query) {
    const key = query ? JSON.stringify(query) : '';
    const follow = useCallback((listener: () => void) => (key ? join(key, listener) : () => {}), [key]);
    return useSyncExternalStore(follow, () => byQuery.get(key)?.read() ?? initial);
  };
}
