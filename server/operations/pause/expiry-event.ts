import { isFailure } from '#core/api/failure.ts';
import type { Reverts } from '#core/api/pause.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { nameReverts, summariseReverts } from '#core/forecast/resumption.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { collectionPath } from '#server/cluster/resources/objects.ts';

const EVENT = { apiVersion: 'v1', kind: 'Event' };
const LONGEST_MESSAGE = 1000;

/**
 * Tells whoever looks at the object later what its timed pause left to be reverted.
 * A refusal is let pass: the caller reports the same in its own output.
 */
export async function recordExpiry(
  client: ClusterClient,
  object: JsonObject,
  reverts: Reverts,
): Promise<void> {
  const summary = summariseReverts(reverts);
  if (!summary) return;
  const { apiVersion, kind, namespace, name } = refOf(object);
  const now = new Date().toISOString();
  try {
    await client.request({
      method: 'POST',
      path: await collectionPath(client, EVENT, namespace ?? 'default'),
      query: { fieldManager: PAUSE_MANAGER },
      body: {
        ...EVENT,
        metadata: { generateName: 'pause-expired-' },
        involvedObject: { apiVersion, kind, name, uid: uidOf(object), ...(namespace && { namespace }) },
        type: 'Warning',
        reason: 'PauseExpired',
        message: `The pause reached its end, so ${summary}: ${nameReverts(reverts).join(', ')}`.slice(
          0,
          LONGEST_MESSAGE,
        ),
        source: { component: 'kadastre' },
        firstTimestamp: now,
        lastTimestamp: now,
        count: 1,
      },
    });
  } catch (error) {
    if (!isFailure(error)) throw error;
  }
}
