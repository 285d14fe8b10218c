import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectEvent } from '#core/api/lifecycle.ts';
import { eventOf } from '#core/object/event.ts';
import { eventSelector } from '#core/object/selectors.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';

export async function listEvents(
  client: ClusterClient,
  ref: ObjectRef,
  uid: string,
): Promise<{ events: ObjectEvent[] }> {
  const found = await listObjects(
    client,
    { apiVersion: 'v1', kind: 'Event' },
    { namespace: ref.namespace, fieldSelector: eventSelector(ref, uid) },
  );
  // Events are listed by name, which ends in the time of creation: that orders those of the same second.
  const events = found.map(eventOf).toReversed();
  return { events: events.toSorted((a, b) => Date.parse(b.lastSeen) - Date.parse(a.lastSeen)) };
}
