import type { ContextInfo } from '#core/api/session.ts';
import { Failure } from '#core/api/failure.ts';
import { type Config, settingsOf } from '../config/schema.ts';
import { openRepositories } from '#server/git/repositories.ts';
import { diskRecord } from '#server/record/disk.ts';
import { memoryRecord } from '#server/record/memory.ts';
import type { RecordStore } from '#server/record/store.ts';
import type { ClusterClient } from './client.ts';
import { connect } from './transport/connection.ts';
import {
  chosenContext,
  kubeconfigFiles,
  loadKubeconfig,
  namespaceOf,
  reloadKubeconfig,
  resolveContext,
} from './kubeconfig/kubeconfig.ts';
import { claimsOf } from './auth/oidc.ts';
import { identifyCluster } from './resources/cluster-identity.ts';
import { readOnlyClient } from './transport/read-only.ts';
import { type Retirable, retirable } from './transport/retirement.ts';
import { createClient } from './transport/transport.ts';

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
  /** The folder for each cluster's record of changes. Without it, they are in memory. */
  records?: string;
}

/** The clusters that can be reached. There is no other way to get a client. */
export interface Contexts {
  list(): ContextInfo[];
  readonly current: string | undefined;
  readonly settings: Config;
  client(name?: string): ClusterClient;
  /** Why the contexts are older than their files, if they are. */
  problem?(): string | undefined;
}

export interface KubeconfigContexts extends Contexts {
  readonly files: string[];
  /** Reads the files again. Only a changed context loses its client, and `current` never moves. */
  reload(): void;
  /** Writes what the records still hold in memory. */
  flush(): Promise<unknown>;
  /** Whether the client is one of these, now or before a reload. */
  issued(client: ClusterClient): boolean;
  problem(): string | undefined;
}

/** What the config file gives the client of one context. */
export function configured(contexts: Contexts, name: string): Pick<ClusterClient, 'switches' | 'management'> {
  const { switches } = contexts.settings;
  const context = settingsOf(contexts.settings, name).managementContext;
  if (context === undefined) return { switches };
  const client = (): ClusterClient => {
    if (contexts.list().some((each) => each.name === context)) return contexts.client(context);
    throw new Failure('unavailable', `The kubeconfig lacks the management context "${context}".`);
  };
  return { switches, management: { context, client } };
}

export function openContexts(options: ContextOptions = {}): KubeconfigContexts {
  const { readOnly = false, sandbox = false, settings = {}, records } = options;
  let config = loadKubeconfig(options.kubeconfig);
  let problem: string | undefined;
  const opened = new Map<string, Retirable & { definition: string | undefined }>();
  const inUse: RecordStore[] = [];
  const issued = new WeakSet<ClusterClient>();
  const repositories = openRepositories(settings.repositories);
  const wanted = chosenContext(config, options.context);
  const namespaceIn = (context: string): string =>
    (context === wanted && options.namespace) || namespaceOf(config, context);

  function open(context: string): ClusterClient {
    if (!config.context.has(context)) {
      throw new Failure('not-found', `The kubeconfig has no context named "${context}".`);
    }
    const { cluster, user } = resolveContext(config, context);
    const connection = connect(cluster, user);
    const record =
      records === undefined ? memoryRecord() : diskRecord(records, () => identifyCluster(client, cluster));
    inUse.push(record);
    const client: ClusterClient = createClient(
      { context, namespace: namespaceIn(context), repositories, record, ...configured(contexts, context) },
      connection,
    );
    const entry = {
      ...retirable(guarded(client), connection, () => contexts.client(context)),
      definition: definitionOf(context),
    };
    opened.set(context, entry);
    issued.add(entry.client);
    return entry.client;
  }

  function guarded(client: ClusterClient): ClusterClient {
    if (readOnly) return readOnlyClient(client, 'Kadastre was started with --read-only');
    if (!settingsOf(settings, client.context).readOnly) return client;
    return readOnlyClient(client, `The config file makes "${client.context}" read-only`);
  }

  /** All that a client is made from. Nothing, for a context that is gone or broken. */
  function definitionOf(context: string): string | undefined {
    try {
      return JSON.stringify([resolveContext(config, context), namespaceIn(context)], withoutRenewals);
    } catch {
      return undefined;
    }
  }

  function reload(): void {
    try {
      config = reloadKubeconfig(config, options.kubeconfig);
      problem = undefined;
    } catch (error) {
      problem = (error as Failure).message;
    }
    for (const [context, entry] of opened) {
      if (entry.definition === definitionOf(context)) continue;
      opened.delete(context);
      entry.retire();
    }
  }

  const contexts: KubeconfigContexts = {
    settings,
    files: kubeconfigFiles(options.kubeconfig),
    reload,
    flush: () => Promise.all(inUse.map((record) => record.flush())),
    issued: (client) => issued.has(client),
    problem: () => problem,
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
      return opened.get(name)?.client ?? open(name);
    },
  };
  return contexts;
}

/** New OIDC tokens for the same person are no change: the client reads them from the file by itself. */
function withoutRenewals(key: string, value: unknown): unknown {
  if (key === 'refresh-token') return undefined;
  return key === 'id-token' ? claimsOf(String(value))?.sub : value;
}
