import type { KindRef } from '#core/api/common.ts';
import type { Discovery, Resource } from '#core/api/discovery.ts';
import { Failure } from '#core/api/failure.ts';
import { groupOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/lookup.ts';
import { createClientCache } from '#server/cluster/cache.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/discovery.ts';
import { getObject, listObjects } from '#server/cluster/objects.ts';
import { settingsOf } from '#server/config/schema.ts';

/** A CRD may be new, but one that runs in another cluster must not cost a discovery at each preview. */
const secondLooks = createClientCache<Discovery>(30_000);

const pick = ({ resources }: Discovery, { apiVersion, kind }: KindRef): Resource | undefined =>
  resources.find((each) => each.kind === kind && groupOf(each.apiVersion) === groupOf(apiVersion));

export async function servedVersion(client: ClusterClient, wanted: KindRef): Promise<KindRef> {
  const known = await discover(client);
  const found =
    pick(known, wanted) ??
    pick(await secondLooks.get(client, 'all', () => discover(client, { fresh: true })), wanted);
  if (found) return { apiVersion: found.apiVersion, kind: found.kind };
  const broken = known.failures.find(({ apiVersion }) => groupOf(apiVersion) === groupOf(wanted.apiVersion));
  if (broken) throw new Failure('unavailable', `${broken.apiVersion} is unavailable. ${broken.message}`);
  throw new Failure('not-found', `The cluster has no kind "${wanted.kind}".`);
}

/** The client is opened at the first read, so that a wrong management context fails that read alone. */
function reads(open: () => ClusterClient): Lookup {
  return {
    served: async (kind) => pick(await discover(open()), kind),
    get: async (ref) => getObject(open(), { ...ref, ...(await servedVersion(open(), ref)) }),
    list: async (kind, { namespace, name }) =>
      listObjects(open(), await servedVersion(open(), kind), {
        namespace,
        fieldSelector: name && `metadata.name=${name.replaceAll(/[\\,=]/g, String.raw`\$&`)}`,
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
