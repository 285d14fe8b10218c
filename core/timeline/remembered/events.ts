import type { ObjectRef } from '#core/api/common.ts';
import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { eventOf } from '#core/object/event.ts';
import { refOf } from '#core/object/identity.ts';
import { readWho } from '#core/timeline/who.ts';

export function subjectOf(event: JsonObject): Pick<TimelineEntry, 'object' | 'uid'> {
  const text = (key: string): string => stringAt(event, 'involvedObject', key) ?? '';
  const object: ObjectRef = {
    apiVersion: text('apiVersion') || 'v1',
    kind: text('kind'),
    namespace: text('namespace') || undefined,
    name: text('name'),
  };
  return { object, uid: text('uid') };
}

/** One of Kadastre's own writes, by the Event that it left. */
export interface Signature {
  entry: TimelineEntry;
  pointers: string[];
}

/** Of an Event and its copy, the later in the list counts. */
export function signaturesIn(events: JsonObject[]): Signature[] {
  const byName = new Map(events.map((event) => [refOf(event).name, event]));
  return [...byName.values()].flatMap((event): Signature[] => {
    const who = readWho(event);
    if (!who) return [];
    const { time, manager, user, reason, resourceVersion, paths } = who;
    const entry: TimelineEntry = {
      id: `event/${refOf(event).name}`,
      ...subjectOf(event),
      time,
      event: 'note',
      origin: 'event',
      manager,
      resourceVersion,
      user,
      reason,
      note: eventOf(event).message,
      changes: [],
    };
    return [{ entry, pointers: paths }];
  });
}

const isIn = (time: number, { from, to }: Gap): boolean =>
  time <= Date.parse(to) && (!from || time >= Date.parse(from));

/** Every warning. An ordinary Event tells what followed from a change, which is news only if nothing was recording. */
export function eventNotes(events: JsonObject[], gaps: Gap[]): TimelineEntry[] {
  return events.flatMap((event): TimelineEntry[] => {
    const { uid, warning, reason, message, count, lastSeen } = eventOf(event);
    if (readWho(event) || !(warning || gaps.some((gap) => isIn(Date.parse(lastSeen), gap)))) return [];
    const note = `${reason}: ${message}${count > 1 ? ` (${count} times)` : ''}`;
    return [
      {
        id: `event/${uid}`,
        ...subjectOf(event),
        time: lastSeen,
        event: 'note',
        origin: 'event',
        note,
        changes: [],
      },
    ];
  });
}
