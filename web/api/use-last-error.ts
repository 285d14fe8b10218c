import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';

/** A query with no data forgets its error while it tries again, which would make the screen blink. */
export function useLastError({ error, isPending }: UseQueryResult): Error | null {
  const [last, setLast] = useState(error);
  if (!isPending && last !== error) setLast(error);
  return isPending ? last : error;
}
