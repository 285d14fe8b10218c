import { isFailure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { ClusterClient, ClusterReply } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { Race } from './races.ts';

const LOOK_MS = 10_000;

export interface Written extends Pick<ClusterReply, 'body' | 'warnings'> {
  /** The reply was lost and the object read afterwards, so others may have written to it too. */
  reread?: true;
}

/**
 * The object as a write left it, even if the reply is lost. The write must be guarded by `resourceVersion`,
 * so that of two sendings at most one takes effect, and neither can once the object has moved on.
 */
export async function confirmed(
  client: ClusterClient,
  live: JsonObject,
  send: () => Promise<ClusterReply>,
  hasLanded: (now: JsonObject) => boolean,
): Promise<Written> {
  let doubt: Unconfirmed | undefined;
  for (;;) {
    try {
      return await send();
    } catch (error) {
      const isRepeat = doubt !== undefined;
      if (error instanceof Unconfirmed) doubt ??= error;
      if (!doubt || !isFailure(error)) throw error;
      const now = await getObject(client, refOf(live), AbortSignal.timeout(LOOK_MS)).catch(() => undefined);
      if (now && hasLanded(now)) return { body: now, warnings: [], reread: true };
      if (now && error instanceof Race) throw error;
      if (!now || isRepeat) throw doubt;
    }
  }
}
