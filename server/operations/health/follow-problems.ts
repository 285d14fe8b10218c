import type { ProblemScope } from '#core/api/health.ts';
import type { ProblemsUpdate, Subscription } from '#core/api/socket.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { sendLatest } from '#server/operations/send-latest.ts';
import { track } from './tracker.ts';

const MOST_SENT = 500;

export function followProblems(
  client: ClusterClient,
  { namespace }: ProblemScope,
  send: (update: ProblemsUpdate) => void,
): Subscription {
  return sendLatest(send, (offer) =>
    track(client, { namespace }, ({ problems, unread, status }) =>
      offer({ problems: problems.slice(0, MOST_SENT), total: problems.length, unread, status }),
    ),
  );
}
