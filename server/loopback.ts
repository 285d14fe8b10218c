import { isIPv4 } from 'node:net';

/** Takes a name or an address, as in a URL or bare. */
export function isLoopback(host: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(host) || (isIPv4(host) && host.startsWith('127.'));
}
