import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { connect } from '#server/cluster/transport/connection.ts';
import type { Contexts } from '../cluster/contexts.ts';
import { type Rules, type Site, soleContext } from './sole-context.ts';

interface Names {
  context?: string;
  namespace?: string;
}

const podFile = (name: string): string =>
  join(process.env.KADASTRE_SERVICE_ACCOUNT_DIR || '/var/run/secrets/kubernetes.io/serviceaccount', name);

/** The cluster that this Pod runs in, if it is one: the address and the CA, and no credential. */
export function podSite({ context = 'in-cluster', namespace = 'default' }: Names): Site | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  if (!host || !port) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return { context, namespace, cluster: { server, 'certificate-authority': podFile('ca.crt') } };
}

/** The Pod's own service account, for a command in a Job. The dashboard never uses it. */
export function podContexts(options: Names & Rules): Contexts | undefined {
  const site = podSite(options);
  const tokenFile = podFile('token');
  if (!site || !existsSync(tokenFile)) return undefined;
  return soleContext(site, connect(site.cluster, { tokenFile }), options);
}
