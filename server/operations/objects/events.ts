import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectEvent } from '#core/api/lifecycle.ts';
import { eventOf } from '#core/object/event.ts';
import { eventSelector } from '#core/object/selectors.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';

/** Only some events have a finer time, which would put them after all others of their second. */
const secondOf = ({ lastSeen }: ObjectEvent): number => Math.floor(Date.parse(lastSeen) / 1000);

export const newestFirst = (a: ObjectEvent, b: ObjectEvent): number => secondOf(b) - secondOf(a);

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
  return { events: events.toSorted(newestFirst) };
}
