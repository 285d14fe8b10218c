import type { Subscription, TopicQuery, TopicUpdate } from '#core/api/socket.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { recorderOf } from './recorder.ts';

const REST_MS = 1000;

/**
 * Says when a timeline is worth reading again: at once, and at most each second after that. It sends no entry, so
 * what a user may see is decided by the read alone.
 */
export function followTimeline(
  client: ClusterClient,
  { namespace, kind, name }: TopicQuery<'timeline'>,
  send: (update: TopicUpdate<'timeline'>) => void,
): Subscription {
  // The first update covers whatever was recorded before the subscription.
  let owed = 1;
  let awaitingAck = false;
  let resting: NodeJS.Timeout | undefined;

  function flush(): void {
    if (awaitingAck || resting || owed === 0) return;
    owed--;
    awaitingAck = true;
    resting = setTimeout(() => {
      resting = undefined;
      flush();
    }, REST_MS);
    send({ status: { state: 'live' } });
  }

  const concerns = ({ object }: TimelineEntry): boolean =>
    object.namespace === namespace && (!name || (object.kind === kind && object.name === name));

  const stopListening = recorderOf(client).onEntries((entries) => {
    if (!entries.some(concerns)) return;
    // The Event that names the user, and a rollout's revision, come a moment after the write.
    owed = 2;
    flush();
  });
  flush();
  return {
    acknowledge() {
      awaitingAck = false;
      flush();
    },
    close() {
      clearTimeout(resting);
      stopListening();
    },
  };
}
