import { QueryClient } from '@tanstack/react-query';
import { isFailure } from '#core/api/failure.ts';

const AGAIN_MS = 5000;

/** A `refetchInterval`: what could not be had is asked for again, so that a screen recovers unasked. */
export const againIf = (lacking: boolean | undefined): number | false => (lacking ? AGAIN_MS : false);

export const isOutage = (error: unknown): boolean => isFailure(error, 'unavailable');

export function createQueryClient(): QueryClient {
  // The server is usually on this machine, where the browser's idea of being offline means nothing.
  const networkMode = 'always';
  return new QueryClient({
    defaultOptions: {
      queries: {
        networkMode,
        retry: false,
        // With no data, each try would put a spinner in the error's place, unless the screen has `useLastError`.
        refetchInterval: ({ state }) => againIf(state.data !== undefined && isOutage(state.error)),
      },
      mutations: { networkMode },
    },
  });
}
