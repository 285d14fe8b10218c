import type { WebSocket } from 'ws';
import { Failure, isFailure } from '#core/api/failure.ts';
import { HEARTBEAT_MS } from '#core/api/socket-terms.ts';
import {
  type ClientMessage,
  clientMessage,
  type ServerMessage,
  type Subscription,
  type Topic,
  type TopicQuery,
  type TopicUpdate,
} from '#core/api/socket.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { followProblems } from '#server/operations/health/follow-problems.ts';
import { followList } from '#server/operations/lists/follow-list.ts';
import { followLogs } from '#server/operations/logs/follow-logs.ts';
import { followObject } from '#server/operations/objects/follow-object.ts';
import { followTimeline } from '#server/operations/timeline/follow-timeline.ts';
import { followAlerts } from '#server/operations/timeline/follow-alerts.ts';

type Follow<Name extends Topic> = (
  client: ClusterClient,
  query: TopicQuery<Name>,
  send: (update: TopicUpdate<Name>) => void,
) => Subscription;

/** One entry for each topic. */
const TOPICS: { [Name in Topic]: Follow<Name> } = {
  alerts: followAlerts,
  list: followList,
  object: followObject,
  problems: followProblems,
  logs: followLogs,
  timeline: followTimeline,
};

export const MAX_SUBSCRIPTIONS = 64;
const POLICY_VIOLATION = 1008;

function parseMessage(text: string): ClientMessage | undefined {
  try {
    return clientMessage.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Serves one tab's subscriptions until its socket closes. `checkToken` closes it if its token has ended. */
export function serveSocket(
  socket: WebSocket,
  clientFor: (context: string) => ClusterClient,
  checkToken: () => Promise<void>,
): void {
  const subscriptions = new Map<number, Subscription>();
  const send = (message: ServerMessage): void => socket.send(JSON.stringify(message));

  /** A refusal that is only of this socket's token is not told, since the next socket may have a good one. */
  function sendUpdate(id: number, update: TopicUpdate<Topic>): void {
    const message = { type: 'update', id, update } as const;
    if (update.status?.error?.code === 'credentials') void checkToken().then(() => send(message));
    else send(message);
  }

  function subscribe<Name extends Topic>(id: number, topic: Name, query: TopicQuery<Name>): void {
    try {
      if (subscriptions.size >= MAX_SUBSCRIPTIONS) {
        throw new Failure(
          'too-large',
          `One tab can follow at most ${MAX_SUBSCRIPTIONS} lists and objects at a time.`,
        );
      }
      const client = clientFor(query.context);
      subscriptions.set(
        id,
        TOPICS[topic](client, query, (update) => sendUpdate(id, update)),
      );
    } catch (error) {
      const failure = isFailure(error) ? error : new Failure('internal', String(error));
      const status = { state: 'failed', error: failure.toBody() } as const;
      sendUpdate(id, { status });
    }
  }

  socket.on('message', (data: Buffer) => {
    const message = parseMessage(data.toString());
    if (!message) return socket.close(POLICY_VIOLATION, 'Expected a subscribe, unsubscribe or ack message.');
    const subscription = subscriptions.get(message.id);
    if (message.type === 'ack') return subscription?.acknowledge();
    subscription?.close();
    subscriptions.delete(message.id);
    if (message.type === 'subscribe') subscribe(message.id, message.topic, message.query);
  });

  // A page cannot see pings, so it gets a message too. The browser answers pings even for a frozen page.
  let unanswered = 0;
  const heartbeat = setInterval(() => {
    if (++unanswered > 2) return socket.terminate();
    socket.ping();
    send({ type: 'heartbeat' });
  }, HEARTBEAT_MS);
  socket.on('pong', () => (unanswered = 0));

  // After a bad frame, ws closes the socket by itself.
  socket.on('error', () => {});
  socket.on('close', () => {
    clearInterval(heartbeat);
    for (const subscription of subscriptions.values()) subscription.close();
  });
}
