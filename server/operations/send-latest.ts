import { isDeepStrictEqual } from 'node:util';
import type { Subscription } from '#core/api/socket.ts';

/**
 * For a topic in which each update replaces the last: sends one whenever it differs, and only the latest to a slow
 * reader. `start` gives the function that stops it.
 */
export function sendLatest<Update>(
  send: (update: Update) => void,
  start: (offer: (update: Update) => void) => () => void,
): Subscription {
  let latest: Update | undefined;
  let sent: Update | undefined;
  let awaitingAck = false;

  function flush(): void {
    if (awaitingAck || !latest || isDeepStrictEqual(latest, sent)) return;
    awaitingAck = true;
    sent = latest;
    send(latest);
  }

  const close = start((update) => {
    latest = update;
    flush();
  });
  return {
    acknowledge() {
      awaitingAck = false;
      flush();
    },
    close,
  };
}
