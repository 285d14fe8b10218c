import { useMemo } from 'react';
import type { AlertsUpdate } from '#core/api/socket.ts';
import type { Fight } from '#core/api/timeline.ts';
import { topicHook } from './topic.ts';

type Alerts = Omit<AlertsUpdate, 'status'>;

/** Both lists are absent until they are known. Through a lost connection, which the page reports itself, they stay. */
export const useAlerts = topicHook<'alerts', Alerts>('alerts', {}, () => {
  const replica = {
    snapshot: {},
    apply(update: Alerts) {
      replica.snapshot = update;
    },
    interrupt() {},
  };
  return replica;
});

/** The fights that are going on over one object. */
export function useFights(context: string, uid: string): Fight[] {
  const { fights } = useAlerts({ context });
  return useMemo(() => fights?.filter((fight) => fight.uid === uid) ?? [], [fights, uid]);
}
