const and = new Intl.ListFormat('en');

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const listOf = (names: string[]): string => and.format(names);

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

/** "5m ago" or "in 2h". A time that is only seconds ahead comes from a clock that runs a little fast. */
export function fromNow(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  const found = UNITS.find(([, size]) => Math.abs(ahead) >= size);
  if (found) return relative.format(Math.trunc(ahead / found[1]), found[0]);
  return ahead > 15_000 ? 'in under a minute' : 'just now';
}
