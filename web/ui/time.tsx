import type { ReactNode } from 'react';
import { fromNow } from '#core/words.ts';
import { useNow } from './use-now.ts';

/** "5m ago" or "in 2h", kept current, with the exact time on hover. */
export function Time({ value }: { value: string }): ReactNode {
  const now = useNow(10_000);
  const date = new Date(value);
  if (Number.isNaN(date.getTime())) return value;
  return (
    <time dateTime={value} title={date.toLocaleString()}>
      {fromNow(value, now)}
    </time>
  );
}
