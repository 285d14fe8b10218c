import type { KindRef } from '#core/api/common.ts';
import type { Discovery, Resource } from '#core/api/discovery.ts';
import { Failure } from '#core/api/failure.ts';
import { groupKind, groupOf } from '#core/object/identity.ts';
import { findKind } from '#core/object/kind-names.ts';
import { createClientCache } from '#server/cluster/cache.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { type Catalogue, loadCatalogue, loadGroup } from './catalogue.ts';

const catalogues = createClientCache<Catalogue>(5 * 60_000);

/** Each kind once, at its preferred version. `fresh` asks the cluster even if an answer is at hand. */
export async function discover(client: ClusterClient, { fresh = false } = {}): Promise<Discovery> {
  const { resources, failures } = await catalogueOf(client, fresh);
  const preferred = new Map<string, Resource>();
  for (const resource of resources) {
    const key = groupKind(resource);
    if (!preferred.has(key)) preferred.set(key, resource);
  }
  return { resources: [...preferred.values()], failures };
}

/**
 * A kind at whichever version is served. A miss asks after its group alone: the CRD may be new, but most
 * clusters lack most tools, and that must not cost a whole discovery at each preview.
 */
export async function findServed(client: ClusterClient, wanted: KindRef): Promise<Resource | undefined> {
  const known = findKind((await discover(client)).resources, wanted);
  const group = groupOf(wanted.apiVersion);
  if (known || !group) return known;
  const added = findKind(await loadGroup(client, group), wanted);
  if (added) catalogues.forget(client, 'all');
  return added;
}

export async function findResource(client: ClusterClient, { apiVersion, kind }: KindRef): Promise<Resource> {
  const found = await search(client, (resources) =>
    resources.find((resource) => resource.apiVersion === apiVersion && resource.kind === kind),
  );
  if (found) return found;
  const { failures } = await catalogueOf(client, false);
  const failure = failures.find((candidate) => candidate.apiVersion === apiVersion);
  if (failure) throw new Failure('unavailable', `${apiVersion} is unavailable. ${failure.message}`);
  throw new Failure('not-found', `The cluster has no kind "${kind}" in ${apiVersion}.`);
}

/** A type as kubectl takes it: a plural, singular, kind or short name, then `.group` or `.version.group`. */
export async function resolveType(client: ClusterClient, type: string): Promise<Resource> {
  const [name = '', ...rest] = type.toLowerCase().split('.');
  const qualifier = rest.join('.');
  const inGroup = ({ apiVersion }: Resource): boolean => {
    const group = groupOf(apiVersion);
    return [group, `${apiVersion.split('/').at(-1)}.${group}`].includes(qualifier);
  };
  const inGroupStartingSo = ({ apiVersion }: Resource): boolean => groupOf(apiVersion).startsWith(qualifier);

  const found = await search(client, (resources) => {
    const named = [
      ...resources.filter(({ plural, singular, kind }) =>
        [plural, singular, kind.toLowerCase()].includes(name),
      ),
      ...resources.filter(({ shortNames }) => shortNames.includes(name)),
    ];
    return qualifier ? (named.find(inGroup) ?? named.find(inGroupStartingSo)) : named[0];
  });
  if (found) return found;
  const broken = (await catalogueOf(client, false)).failures.map(({ apiVersion }) => apiVersion);
  const hint = broken.length > 0 ? ` These APIs are not answering: ${broken.join(', ')}.` : '';
  throw new Failure('not-found', `The cluster has no resource type "${type}".${hint}`);
}

/** Looks again on a miss, since a CRD may have been installed in the meantime. */
async function search(
  client: ClusterClient,
  pick: (resources: Resource[]) => Resource | undefined,
): Promise<Resource | undefined> {
  return (
    pick((await catalogueOf(client, false)).resources) ?? pick((await catalogueOf(client, true)).resources)
  );
}

function catalogueOf(client: ClusterClient, fresh: boolean): Promise<Catalogue> {
  if (fresh) catalogues.forget(client, 'all');
  return catalogues.get(client, 'all', () => loadCatalogue(client));
}
