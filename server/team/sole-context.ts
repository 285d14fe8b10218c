import { Failure } from '#core/api/failure.ts';
import type { Connection } from '#server/cluster/transport/connection.ts';
import { configured, type Contexts } from '../cluster/contexts.ts';
import type { Cluster } from '#server/cluster/kubeconfig/kubeconfig.ts';
import { readOnlyClient } from '#server/cluster/transport/read-only.ts';
import { createClient } from '#server/cluster/transport/transport.ts';
import { type Config, settingsOf } from '../config/schema.ts';

/** A context without its user. */
export interface Site {
  context: string;
  namespace: string;
  cluster: Cluster;
}

export interface Rules {
  settings: Config;
  readOnly?: boolean;
}

/** One cluster, reached through this connection and no other. */
export function soleContext({ context, namespace }: Site, connection: Connection, rules: Rules): Contexts {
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
  const writing = createClient({ context, namespace, ...configured(contexts, context) }, connection);
  const client = readOnly ? readOnlyClient(writing, `This Kadastre serves "${context}" read-only`) : writing;
  return contexts;
}
