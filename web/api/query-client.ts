import { QueryClient } from '@tanstack/react-query';

export function createQueryClient(): QueryClient {
  // The server is usually on this machine, where the browser's idea of being offline means nothing.
  const networkMode = 'always';
  return new QueryClient({
    defaultOptions: { queries: { networkMode, retry: false }, mutations: { networkMode } },
  });
}
