import type { ClientRequest, OutgoingHttpHeaders } from 'node:http';
import { isLoopback } from '#server/loopback.ts';
import {
  createCredentials,
  type Credential,
  type Credentials,
  impersonationHeaders,
} from '#server/cluster/auth/credentials.ts';
import type { Cluster, User } from '#server/cluster/kubeconfig/kubeconfig.ts';
import { routeTo } from '#server/cluster/kubeconfig/route.ts';

/** How to reach one API server as one user. */
export interface Connection {
  /** For messages: the server, and any proxy on the way. */
  origin: string;
  credentials: Credentials;
  open(credential: Credential, method: string, path: string, headers: OutgoingHttpHeaders): ClientRequest;
  /** Keeps no connection from now on. Requests under way finish. */
  close(): void;
}

export function connect(cluster: Cluster, user: User): Connection {
  const route = routeTo(cluster);
  const { server, proxy } = route;
  const prefix = server.pathname.replace(/\/+$/, '');
  const direct = isLoopback(server.hostname) && !proxy;
  const fixedHeaders = {
    'user-agent': 'kadastre',
    // Compressing costs more than it saves unless there is a network to cross.
    'accept-encoding': cluster['disable-compression'] || direct ? 'identity' : 'gzip',
    ...impersonationHeaders(user),
  };

  return {
    origin: proxy ? `${server.origin} through the proxy ${proxy.host}` : server.origin,
    // As with kubectl, a credential never travels in the clear.
    credentials: createCredentials(server.protocol === 'https:' ? user : {}, cluster),
    open: ({ authorization, cert, key }, method, path, headers) =>
      route.request({
        cert,
        key,
        method,
        path: prefix + path,
        headers: { ...fixedHeaders, ...headers, ...(authorization ? { authorization } : {}) },
      }),
    close: () => route.close(),
  };
}
