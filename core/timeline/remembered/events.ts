import type { ObjectRef } from '#core/api/common.ts';
import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import { groupBy } from '#core/group-by.ts';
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

/** A rollout leaves an Event for each step, which would bury the change that caused it. */
const BURST_MS = 60_000;

/**
 * Every warning, and of a burst with one reason the last. An ordinary Event tells what followed from a change, which
 * is news only if nothing was recording. `events` are as listed, by name, which orders those of one second.
 */
export function eventNotes(events: JsonObject[], gaps: Gap[]): TimelineEntry[] {
  const shown = events
    .filter((event) => !readWho(event))
    .map((event) => ({ ...eventOf(event), subject: subjectOf(event) }))
    .map((event) => ({ ...event, at: Date.parse(event.lastSeen) }))
    .filter(({ warning, at }) => warning || gaps.some((gap) => isIn(at, gap)))
    .toSorted((a, b) => a.at - b.at);
  return [...groupBy(shown, ({ subject, reason }) => `${subject.uid} ${reason}`).values()].flatMap(
    (alike) => {
      let times = 0;
      return alike.flatMap(
        ({ uid, subject, reason, message, count, lastSeen: time, at }, index): TimelineEntry[] => {
          times += count;
          if ((alike[index + 1]?.at ?? Infinity) - at <= BURST_MS) return [];
          const note = `${reason}${times > 1 ? ` (last of ${times})` : ''}: ${message}`;
          times = 0;
          return [
            { id: `event/${uid}`, ...subject, time, event: 'note', origin: 'event', note, changes: [] },
          ];
        },
      );
    },
  );
}
