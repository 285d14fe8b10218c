import { Failure } from '#core/api/failure.ts';
import { findKind } from '#core/object/kind-names.ts';
import { nameSelector } from '#core/object/selectors.ts';
import type { Lookup } from '#core/reconcilers/lookup.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { servedVersion } from '#server/cluster/resources/served-version.ts';
import { settingsOf } from '#server/config/schema.ts';

/** The client is opened at the first read, so that a wrong management context fails that read alone. */
function reads(open: () => ClusterClient): Lookup {
  return {
    served: async (kind) => findKind((await discover(open())).resources, kind),
    get: async (ref) => getObject(open(), { ...ref, ...(await servedVersion(open(), ref)) }),
    list: async (kind, { namespace, name }) =>
      listObjects(open(), await servedVersion(open(), kind), {
        namespace,
        fieldSelector: name && nameSelector(name),
      }),
  };
}

export function lookupIn(client: ClusterClient): Lookup {
  const { contexts } = client;
  const context = settingsOf(contexts.settings, client.context).managementContext;
  const own = reads(() => client);
  if (context === undefined) return own;
  const open = (): ClusterClient => {
    if (contexts.list().some(({ name }) => name === context)) return contexts.client(context);
    throw new Failure('unavailable', `The kubeconfig lacks the management context "${context}".`);
  };
  return { ...own, management: () => ({ ...reads(open), context }) };
}
