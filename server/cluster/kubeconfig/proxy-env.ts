import { BlockList, isIP } from 'node:net';
import { isLoopback } from '#server/loopback.ts';

/**
 * The proxy that the environment sets for a URL, by Go's rules and so by kubectl's. Node's libraries differ:
 * they know no CIDR ranges, leave subdomains out of a plain name, and obey ALL_PROXY and npm's settings.
 */
export function proxyFromEnvironment(url: URL, env = process.env): string | undefined {
  const read = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const secure = url.protocol === 'https:';
  const proxy = read(secure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (!proxy || isLoopback(url.hostname)) return undefined;

  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = url.port || (secure ? '443' : '80');
  const exceptions = read('NO_PROXY').toLowerCase().split(',');
  if (exceptions.some((exception) => covers(exception.trim(), host, port))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function covers(exception: string, host: string, port: string): boolean {
  if (exception === '*') return true;
  const [, bracketed, plain, onlyPort = port] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(exception) ?? [];
  const pattern = bracketed ?? plain ?? exception;
  if (!pattern || onlyPort !== port) return false;
  if (isIP(host)) return isInRange(host, pattern);
  const domain = pattern.replace(/^\*(?=\.)/, '');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

/** The range is in CIDR form, or one address. */
function isInRange(address: string, range: string): boolean {
  const [family, width] = isIP(address) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const [, start = '', bits = width] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(start) !== isIP(address) || Number(bits) > width) return false;
  const list = new BlockList();
  list.addSubnet(start, Number(bits), family);
  return list.check(address, family);
}
