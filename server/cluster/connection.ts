import http, { type ClientRequest, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { checkServerIdentity } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { Failure } from '#core/api/failure.ts';
import { isLoopback } from '../loopback.ts';
import {
  certificateAuthority,
  createCredentials,
  type Credential,
  type Credentials,
  impersonationHeaders,
} from './credentials.ts';
import type { Cluster, User } from './kubeconfig.ts';

/** Idle connections are dropped before a load balancer would drop them silently. */
const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 15_000, timeout: 50_000 };

/** How to reach one API server as one user. */
export interface Connection {
  origin: string;
  credentials: Credentials;
  open(credential: Credential, method: string, path: string, headers: OutgoingHttpHeaders): ClientRequest;
}

export function connect(cluster: Cluster, user: User): Connection {
  const server = parseUrl(cluster.server ?? '', 'server', /^https?:$/);
  const secure = server.protocol === 'https:';
  const { protocol, hostname, port } = urlToHttpOptions(server);
  const prefix = server.pathname.replace(/\/+$/, '');
  const local = isLoopback(server.hostname);
  const proxy = cluster['proxy-url'] || (local ? '' : getProxyForUrl(server.href));

  const options: https.RequestOptions = {
    // Without the protocol, the proxy agents cannot find a kept tunnel again.
    protocol,
    hostname,
    port,
    agent: proxy ? proxyAgent(proxy) : new (secure ? https : http).Agent(KEEP_ALIVE),
    ca: certificateAuthority(cluster),
    rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
    ...(cluster['tls-server-name'] ? { servername: cluster['tls-server-name'] } : {}),
    // Through a proxy, Node would check the certificate of an IP address against "localhost".
    checkServerIdentity: (_name, certificate) =>
      checkServerIdentity(cluster['tls-server-name'] || (hostname ?? ''), certificate),
  };
  const fixedHeaders = {
    'user-agent': 'kadastre',
    // Compressing costs more than it saves unless there is a network to cross.
    'accept-encoding': cluster['disable-compression'] || (local && !proxy) ? 'identity' : 'gzip',
    ...impersonationHeaders(user),
  };

  return {
    origin: server.origin,
    // As with kubectl, a credential never travels in the clear.
    credentials: createCredentials(secure ? user : {}, cluster),
    open: ({ authorization, cert, key }, method, path, headers) =>
      (secure ? https : http).request({
        ...options,
        cert,
        key,
        method,
        path: prefix + path,
        headers: { ...fixedHeaders, ...headers, ...(authorization ? { authorization } : {}) },
      }),
  };
}

function proxyAgent(proxy: string): http.Agent {
  const url = parseUrl(proxy, 'proxy-url', /^(https?|socks5h?):$/);
  if (url.protocol.startsWith('http')) return new HttpsProxyAgent(url, KEEP_ALIVE);
  // kubectl has the proxy resolve the server's name, which this agent does only for socks5h.
  url.protocol = 'socks5h:';
  return new SocksProxyAgent(url, KEEP_ALIVE);
}

function parseUrl(text: string, field: string, protocols: RegExp): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && protocols.test(url.protocol)) return url;
  throw new Failure(
    'unavailable',
    `The cluster's "${field}" in the kubeconfig is not a URL that can be used.`,
  );
}
