import { isDeepStrictEqual } from 'node:util';
import type { ProblemScope } from '#core/api/health.ts';
import type { ProblemsUpdate, Subscription } from '#core/api/socket.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { track } from './tracker.ts';

const MOST_SENT = 500;

/** Sends the problems whenever they differ from those last sent. A slow reader gets only the latest. */
export function followProblems(
  client: ClusterClient,
  { namespace }: ProblemScope,
  send: (update: ProblemsUpdate) => void,
): Subscription {
  let latest: ProblemsUpdate | undefined;
  let sent: ProblemsUpdate | undefined;
  let awaitingAck = false;

  function flush(): void {
    if (awaitingAck || !latest || isDeepStrictEqual(latest, sent)) return;
    awaitingAck = true;
    sent = latest;
    send(latest);
  }

  const close = track(client, { namespace }, ({ problems, unread, status }) => {
    latest = { problems: problems.slice(0, MOST_SENT), total: problems.length, unread, status };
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
