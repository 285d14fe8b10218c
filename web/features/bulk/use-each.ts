import { useQuery } from '@tanstack/react-query';
import pMap from 'p-map';
import { useId } from 'react';
import type { Selected } from '#core/api/bulk.ts';

/** Fewer than a browser's six connections, so that the page stays responsive. */
const concurrency = 4;

type Read<Value> = { ref: Selected; value?: Value; unread?: string };

/** Reads something of each selected object, once. Undefined until all have answered. */
export function useEach<Value>(
  refs: Selected[],
  read: (ref: Selected, signal: AbortSignal) => Promise<Value>,
): Read<Value>[] | undefined {
  return useQuery({
    queryKey: ['selection', useId()],
    queryFn: ({ signal }) =>
      pMap(
        refs,
        (ref): Promise<Read<Value>> =>
          read(ref, signal).then(
            (value) => ({ ref, value }),
            (error: Error) => ({ ref, unread: error.message }),
          ),
        { concurrency, signal },
      ),
    staleTime: Infinity,
    gcTime: 0,
  }).data;
}
