import { findKind } from '#core/object/kind-names.ts';
import { nameSelector } from '#core/object/selectors.ts';
import type { Lookup } from '#core/reconcilers/lookup.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { servedVersion } from '#server/cluster/resources/served-version.ts';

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
  const { management } = client;
  const own = reads(() => client);
  if (!management) return own;
  return { ...own, management: () => ({ ...reads(() => management.client()), context: management.context }) };
}
