import { Failure } from '#core/api/failure.ts';
import type { ClusterClient, ClusterRequest } from '#server/cluster/client.ts';
import { mayWrite } from '#server/cluster/transport/read-only.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';

/** A request that is under way when time is up gets this long, so that a healthy one leaves no doubt. */
const GRACE_MS = 1000;
const NO_ANSWER = 'The cluster had not answered when the time was up.';

/** The client, giving up on every request shortly after the deadline. */
export function withDeadline(client: ClusterClient, deadline: AbortSignal): ClusterClient {
  const cutOff = new AbortController();
  deadline.addEventListener('abort', () => setTimeout(() => cutOff.abort(), GRACE_MS).unref());

  function bounded<Reply>(send: (request: ClusterRequest) => Promise<Reply>): typeof send {
    return async (request) => {
      if (cutOff.signal.aborted) throw new Failure('unavailable', 'The time was up.');
      const signal = AbortSignal.any(request.signal ? [request.signal, cutOff.signal] : [cutOff.signal]);
      return send({ ...request, signal }).catch((error: unknown) => {
        if (!cutOff.signal.aborted) throw error;
        throw mayWrite(request) ? new Unconfirmed(NO_ANSWER) : new Failure('unavailable', NO_ANSWER);
      });
    };
  }
  return {
    ...client,
    request: bounded((request) => client.request(request)),
    stream: bounded((request) => client.stream(request)),
  };
}
