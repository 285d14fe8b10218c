import type { ReactNode } from 'react';
import { ago, fromNow } from '#core/words.ts';
import { useNow } from './use-now.ts';

/** "5m ago", or for a deadline also "in 2h", kept current, with the exact time on hover. */
export function Time({ value, deadline }: { value: string; deadline?: boolean }): ReactNode {
  const now = useNow(10_000);
  const date = new Date(value);
  if (Number.isNaN(date.getTime())) return value;
  return (
    <time dateTime={value} title={date.toLocaleString()}>
      {deadline ? fromNow(value, now) : ago(value, now)}
    </time>
  );
}
