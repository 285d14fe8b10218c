import type { TimelineEntry } from '#core/api/timeline.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { describeOwner } from '#core/managers/describe.ts';

/** The plain name of who made an entry, as the gutter has it. An Event that names no manager is nobody's write. */
export function writerName({ writer, manager, origin }: Partial<TimelineEntry>): string {
  if (manager === PAUSE_MANAGER) return 'Kadastre';
  if (manager !== undefined) return describeOwner(writer ?? { manager, operation: 'Update' }).name;
  return origin === 'git' ? 'Git' : origin === 'event' ? 'Events' : 'Unknown writer';
}

const clock = new Intl.DateTimeFormat('en-GB', { hour: '2-digit', minute: '2-digit' });
const calendar = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });
const calendarWithYear = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });

/** "03:06" today, and otherwise "28 Dec 03:06", in the reader's time zone. */
export function stampOf(time: string | number, now: number): string {
  const [date, today] = [new Date(time), new Date(now)];
  if (Number.isNaN(date.getTime())) return 'unknown';
  if (date.toDateString() === today.toDateString()) return clock.format(date);
  const days = date.getFullYear() === today.getFullYear() ? calendar : calendarWithYear;
  return `${days.format(date)} ${clock.format(date)}`;
}

/** "02:44–02:58", or one time if both fall in the same minute. */
export function spanOf({ from, time }: Pick<TimelineEntry, 'from' | 'time'>, now: number): string {
  return [...new Set([from ?? time, time].map((each) => stampOf(each, now)))].join('–');
}
