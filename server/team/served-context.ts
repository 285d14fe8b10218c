import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { Failure } from '#core/api/failure.ts';
import {
  chosenContext,
  type Cluster,
  loadKubeconfig,
  namespaceOf,
  resolveCluster,
} from '#server/cluster/kubeconfig/kubeconfig.ts';
import { connect, type Connection } from '#server/cluster/transport/connection.ts';
import { readOnlyClient } from '#server/cluster/transport/read-only.ts';
import { createClient } from '#server/cluster/transport/transport.ts';
import { configured, type ContextOptions, type Contexts } from '#server/cluster/contexts.ts';
import { type Config, settingsOf } from '#server/config/schema.ts';
import { memoryRecord } from '#server/record/memory.ts';

/** The one context that is served, without a user. The token comes from a visitor or from the Pod. */
export interface ServedContext {
  context: string;
  namespace: string;
  cluster: Cluster;
}

export interface Rules {
  settings: Config;
  readOnly?: boolean;
}

/** One cluster, reached through this connection and no other. */
export function soleContext(
  { context, namespace }: ServedContext,
  connection: Connection,
  rules: Rules,
  record = memoryRecord(),
): Contexts {
  const { settings } = rules;
  const own = settingsOf(settings, context);
  const readOnly = rules.readOnly === true || own.readOnly === true;
  const contexts: Contexts = {
    settings,
    current: context,
    list: () => [{ name: context, namespace, readOnly, protected: own.protected === true, sandbox: false }],
    client(name = context) {
      if (name === context) return client;
      throw new Failure('not-found', `This Kadastre serves only the context "${context}".`);
    },
  };
  const writing = createClient({ context, namespace, record, ...configured(contexts, context) }, connection);
  const client = readOnly ? readOnlyClient(writing, `This Kadastre serves "${context}" read-only`) : writing;
  return contexts;
}

interface Names {
  context?: string;
  namespace?: string;
}

const podFile = (name: string): string =>
  join(process.env.KADASTRE_SERVICE_ACCOUNT_DIR || '/var/run/secrets/kubernetes.io/serviceaccount', name);

/** The cluster that this Pod runs in, if it is one: the address and the CA, and no credential. */
function inClusterContext({
  context = 'in-cluster',
  namespace = 'default',
}: Names): ServedContext | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  if (!host || !port) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return { context, namespace, cluster: { server, 'certificate-authority': podFile('ca.crt') } };
}

/** The Pod's own service account, for a command in a Job. The dashboard never uses it. */
export function podContexts(options: Names & Rules): Contexts | undefined {
  const served = inClusterContext(options);
  const tokenFile = podFile('token');
  if (!served || !existsSync(tokenFile)) return undefined;
  return soleContext(served, connect(served.cluster, { tokenFile }), options);
}

/** The cluster for `--team`. There is only one, so that no token is ever sent to the wrong cluster. */
export function findServedContext(
  options: Pick<ContextOptions, 'kubeconfig' | 'context' | 'namespace'>,
): ServedContext {
  const config = loadKubeconfig(options.kubeconfig);
  if (config.context.size === 0) {
    const served = options.kubeconfig === undefined && inClusterContext(options);
    if (served) return served;
    throw new Failure('not-found', '--team needs a cluster. Run it in a Pod, or give it a kubeconfig.');
  }
  const context = chosenContext(config, options.context);
  if (context === undefined) {
    throw new Failure('not-found', 'The kubeconfig has no current context. Choose one with --context.');
  }
  const cluster = resolveCluster(config, context);
  // Tokens are not sent in the clear, and whatever answers without one (kubectl proxy) acts as someone else.
  if (!cluster.server?.startsWith('https://')) {
    throw new Failure('invalid', `--team needs an https address for the cluster of "${context}".`);
  }
  return { context, namespace: options.namespace ?? namespaceOf(config, context), cluster };
}
