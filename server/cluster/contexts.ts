import type { ContextInfo } from '#core/api/session.ts';
import { Failure } from '#core/api/failure.ts';
import { type Config, settingsOf } from '../config/schema.ts';
import type { ClusterClient } from './client.ts';
import { connect } from './connection.ts';
import { loadKubeconfig, namespaceOf, resolveContext } from './kubeconfig.ts';
import { readOnlyClient } from './read-only.ts';
import { createClient } from './transport.ts';

export interface ContextOptions {
  /** One file. Without it, those that kubectl would read. */
  kubeconfig?: string;
  /** Takes the place of the kubeconfig's current context. */
  context?: string;
  /** Takes the place of that context's namespace. */
  namespace?: string;
  /** What the config file says. None is read here. */
  settings?: Config;
  readOnly?: boolean;
  sandbox?: boolean;
}

/** The clusters that can be reached. There is no other way to get a client. */
export interface Contexts {
  list(): ContextInfo[];
  readonly current: string | undefined;
  readonly settings: Config;
  client(name?: string): ClusterClient;
}

export function openContexts(options: ContextOptions = {}): Contexts {
  const { readOnly = false, sandbox = false, settings = {} } = options;
  const config = loadKubeconfig(options.kubeconfig);
  const clients = new Map<string, ClusterClient>();
  const wanted = options.context ?? config.current;
  const namespaceIn = (context: string): string =>
    (context === wanted && options.namespace) || namespaceOf(config, context);

  function open(context: string): ClusterClient {
    if (!config.context.has(context)) {
      throw new Failure('not-found', `The kubeconfig has no context named "${context}".`);
    }
    const { cluster, user } = resolveContext(config, context);
    const client = createClient(
      { context, namespace: namespaceIn(context), contexts },
      connect(cluster, user),
    );
    if (readOnly) return readOnlyClient(client, 'Kadastre was started with --read-only');
    if (!settingsOf(settings, context).readOnly) return client;
    return readOnlyClient(client, `The config file makes "${context}" read-only`);
  }

  const contexts: Contexts = {
    settings,
    current: wanted !== undefined && config.context.has(wanted) ? wanted : undefined,
    list: () =>
      [...config.context.keys()].map((name) => ({
        name,
        namespace: namespaceIn(name),
        readOnly: readOnly || settingsOf(settings, name).readOnly === true,
        protected: settingsOf(settings, name).protected === true,
        sandbox,
      })),
    client(name = wanted) {
      if (name === undefined) {
        const message =
          config.context.size > 0
            ? 'The kubeconfig has no current context. Choose one with --context.'
            : 'No cluster is configured. Name a kubeconfig with --kubeconfig or KUBECONFIG.';
        throw new Failure('not-found', message);
      }
      const client = clients.get(name) ?? open(name);
      clients.set(name, client);
      return client;
    },
  };
  return contexts;
}
