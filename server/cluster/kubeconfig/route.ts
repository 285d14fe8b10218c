import http, { type ClientRequest } from 'node:http';
import https from 'node:https';
import { checkServerIdentity, createSecureContext, type SecureContext } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { Failure } from '#core/api/failure.ts';
import type { Cluster } from './kubeconfig.ts';
import { certificateAuthority } from './named-files.ts';
import { proxyFromEnvironment } from './proxy-env.ts';
import { systemRoots } from './system-roots.ts';

/** Idle connections are dropped before a load balancer would drop them silently. */
const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 15_000, timeout: 50_000 };

interface KeyPair {
  cert?: Buffer | string;
  key?: Buffer | string;
}

/** The options of a TLS connection that presents this client certificate, if any. */
type TlsOptions = (pair: KeyPair) => { secureContext: SecureContext; rejectUnauthorized: boolean };

/** The way to one server, whoever asks: TLS, any proxy, and kept connections. */
export interface Route {
  server: URL;
  proxy: URL | undefined;
  request(options: https.RequestOptions & KeyPair): ClientRequest;
  /** Closes idle connections now, and the others as their requests end. */
  close(): void;
}

export function routeTo(cluster: Cluster): Route {
  const server = parseUrl(cluster.server ?? '', 'The cluster\'s "server" in the kubeconfig', /^https?:$/);
  const { protocol, hostname, port } = urlToHttpOptions(server);
  const scheme = protocol === 'https:' ? https : http;
  const tlsOptions = tlsFor(cluster);
  const proxy = proxyFor(cluster, server);
  const agent = proxy ? proxyAgent(proxy, tlsOptions) : new scheme.Agent(KEEP_ALIVE);
  const serverName = cluster['tls-server-name'];

  const fixed: https.RequestOptions = {
    // Without the protocol, the proxy agents cannot find a kept tunnel again.
    protocol,
    hostname,
    port,
    agent,
    ...(serverName ? { servername: serverName } : {}),
    // Through a proxy, Node would check the certificate of an IP address against "localhost".
    checkServerIdentity: (_name, certificate) =>
      checkServerIdentity(serverName || (hostname ?? ''), certificate),
  };

  return {
    server,
    proxy,
    request(options) {
      const request = scheme.request({ ...fixed, ...(scheme === https && tlsOptions(options)), ...options });
      // The agent would pass off the proxy's 403 as the cluster's.
      return request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
        if (statusCode !== 200) request.destroy(new Error(`the proxy refused with status ${statusCode}`));
      });
    },
    close() {
      agent.maxFreeSockets = 0;
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
    },
  };
}

/** Parsing the system's roots is too slow to do for each connection, so the last context is kept. */
function tlsFor(cluster: Cluster): TlsOptions {
  const rejectUnauthorized = !cluster['insecure-skip-tls-verify'];
  const named = certificateAuthority(cluster);
  let kept: { pair: string; secureContext: SecureContext } | undefined;
  return ({ cert, key }) => {
    const pair = [cert, key].join();
    if (kept?.pair !== pair) {
      const ca = rejectUnauthorized && !named?.length ? systemRoots() : named;
      // As with kubectl, an authority need not be a root: it may be an intermediate, or the server's own.
      kept = { pair, secureContext: createSecureContext({ ca, cert, key, allowPartialTrustChain: true }) };
    }
    return { secureContext: kept.secureContext, rejectUnauthorized };
  };
}

function proxyFor(cluster: Cluster, server: URL): URL | undefined {
  const named = cluster['proxy-url'];
  const proxy = named || proxyFromEnvironment(server);
  const source = named ? 'The cluster\'s "proxy-url" in the kubeconfig' : 'The proxy in the environment';
  return proxy ? parseUrl(proxy, source, /^(https?|socks5h?):$/) : undefined;
}

/** As with kubectl, the cluster's authority also vouches for an HTTPS proxy. */
function proxyAgent(proxy: URL, tlsOptions: TlsOptions): http.Agent {
  if (proxy.protocol === 'http:') return new HttpsProxyAgent(proxy, KEEP_ALIVE);
  if (proxy.protocol === 'https:') return new HttpsProxyAgent(proxy, { ...KEEP_ALIVE, ...tlsOptions({}) });
  // kubectl has the proxy resolve the server's name, which this agent does only for socks5h.
  return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), KEEP_ALIVE);
}

/** The text is not quoted, as a proxy's URL may hold a password. */
function parseUrl(text: string, source: string, protocols: RegExp): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && protocols.test(url.protocol)) return url;
  throw new Failure('unavailable', `${source} is not a URL that can be used.`);
}
