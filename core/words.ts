const and = new Intl.ListFormat('en');

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** "a, b, and c", or with `most` at 2 and more names than that, "a, b, and 3 more". */
export const listOf = (names: string[], most = names.length): string =>
  and.format(names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names);

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

/** In two units, since "in 1h" for 1 h 59 min would halve the time that is left. */
function timeLeft(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  const parts = [`${Math.floor(minutes / 1440)}d`, `${Math.floor(minutes / 60) % 24}h`, `${minutes % 60}m`];
  const isSome = (part: string): boolean => !part.startsWith('0');
  const first = parts.findIndex(isSome);
  return parts
    .slice(first, first + 2)
    .filter(isSome)
    .join(' ');
}

/** "5m ago" or "in 1h 30m", for a time that may be on either side of now. */
export function fromNow(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  const found = UNITS.find(([, size]) => Math.abs(ahead) >= size);
  if (!found) return ahead > 0 ? 'in under a minute' : 'just now';
  return ahead > 0 ? `in ${timeLeft(ahead)}` : relative.format(Math.trunc(ahead / found[1]), found[0]);
}

/** For what has happened. It is never ahead, though `now` may be stale and the cluster's clock fast. */
export const ago = (time: string, now: number): string => fromNow(time, Math.max(now, Date.parse(time)));

/** "5m" or "2h", for how long something has been so. */
export const lasting = (since: string, now: number): string =>
  ago(since, now).replace(' ago', '').replace('just now', 'under a minute');
