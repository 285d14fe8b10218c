import { useMemo, useSyncExternalStore } from 'react';
import { Failure } from '#core/api/failure.ts';
import type { ListQuery } from '#core/api/socket.ts';
import { type ListSnapshot, Replica } from '#core/list/replica.ts';
import { subscribe } from './socket.ts';

const OFFLINE = new Failure(
  'unavailable',
  'The connection to Kadastre is lost. Check that it is still running.',
);

interface Store {
  follow: (onChange: () => void) => () => void;
  read: () => ListSnapshot;
}

function createStore(query: ListQuery | null): Store {
  const replica = new Replica();
  return {
    read: () => replica.snapshot,
    follow: (onChange) => {
      if (!query) return () => {};
      return subscribe({
        query,
        onUpdate: (update) => {
          replica.apply(update);
          onChange();
        },
        onInterrupt: () => {
          replica.interrupt(OFFLINE);
          onChange();
        },
      });
    },
  };
}

/** A list that follows the cluster while the component is mounted. With no query, it stays `loading`. */
export function useLiveList(query: ListQuery | undefined): ListSnapshot {
  const key = JSON.stringify(query ?? null);
  const { follow, read } = useMemo(() => createStore(JSON.parse(key) as ListQuery | null), [key]);
  return useSyncExternalStore(follow, read);
}
