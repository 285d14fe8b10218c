import type { ObjectEvent } from '#core/api/lifecycle.ts';
import { type JsonObject, numberAt, stringAt } from '#core/json/value.ts';
import { uidOf } from './identity.ts';

/** The two Event APIs keep the count, the time and the source in different fields. */
export function eventOf(event: JsonObject): ObjectEvent {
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
