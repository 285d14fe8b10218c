import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectEvent } from '#core/api/lifecycle.ts';
import { type JsonObject, numberAt, stringAt } from '#core/json/value.ts';
import { uidOf } from '#core/object/identity.ts';
import { eventSelector } from '#core/object/selectors.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';

/** The two Event APIs keep the count, the time and the source in different fields. */
function eventOf(event: JsonObject): ObjectEvent {
  const text = (...keys: string[]): string => stringAt(event, ...keys) ?? '';
  return {
    uid: uidOf(event),
    warning: event.type === 'Warning',
    reason: text('reason'),
    message: text('message'),
    source: text('source', 'component') || text('reportingComponent'),
    count: numberAt(event, 'series', 'count') ?? numberAt(event, 'count') ?? 1,
    lastSeen:
      text('series', 'lastObservedTime') ||
      text('lastTimestamp') ||
      text('eventTime') ||
      text('metadata', 'creationTimestamp'),
  };
}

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
