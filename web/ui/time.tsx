import type { ReactNode } from 'react';
import { useNow } from './use-now.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

function describe(secondsAhead: number): string {
  const found = UNITS.find(([, size]) => Math.abs(secondsAhead) >= size);
  if (found) return relative.format(Math.trunc(secondsAhead / found[1]), found[0]);
  return secondsAhead > 15 ? 'in under a minute' : 'just now';
}

/** "5m ago" or "in 2h", kept current, with the exact time on hover. */
export function Time({ value }: { value: string }): ReactNode {
  const now = useNow(10_000);
  const date = new Date(value);
  if (Number.isNaN(date.getTime())) return value;
  return (
    <time dateTime={value} title={date.toLocaleString()}>
      {describe((date.getTime() - now) / 1000)}
    </time>
  );
}
