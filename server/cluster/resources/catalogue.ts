import type { Discovery, Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import { dig, type Json, listAt, stringAt } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');
const GROUP_TIMEOUT_MS = 5000;

/** Like Discovery, but with every served version. Groups and versions come in the cluster's order of preference. */
export type Catalogue = Discovery;

export async function loadCatalogue(
  client: ClusterClient,
  groupTimeoutMs = GROUP_TIMEOUT_MS,
): Promise<Catalogue> {
  const roots = ['api', 'apis'].map(async (root) => {
    const { body } = await client.request({ path: [root], accept: `${AGGREGATED},application/json` });
    if (body.kind === 'APIGroupDiscoveryList') return listAt(body, 'items').flatMap(readAggregatedGroup);
    return Promise.all(
      listedVersions(body).map((apiVersion) => loadVersion(client, apiVersion, groupTimeoutMs)),
    );
  });
  const parts = (await Promise.all(roots)).flat();
  return {
    resources: parts.flatMap((part) => part.resources),
    failures: parts.flatMap((part) => part.failures),
  };
}

/** One group, as the cluster serves it at this moment. A group that is not there costs one small request. */
export async function loadGroup(client: ClusterClient, group: string): Promise<Resource[]> {
  try {
    const { body } = await client.request({ path: ['apis', group] });
    const versions = listedVersions({ groups: [body] }).map((apiVersion) =>
      loadVersion(client, apiVersion, GROUP_TIMEOUT_MS),
    );
    return (await Promise.all(versions)).flatMap(({ resources }) => resources);
  } catch (error) {
    if (isFailure(error, 'not-found', 'forbidden')) return [];
    throw error;
  }
}

export function apiPath(apiVersion: string): string[] {
  return apiVersion.includes('/') ? ['apis', ...apiVersion.split('/')] : ['api', apiVersion];
}

function readAggregatedGroup(group: Json): Catalogue[] {
  return listAt(group, 'versions').map((version) => {
    const apiVersion = [stringAt(group, 'metadata', 'name'), stringAt(version, 'version')]
      .filter(Boolean)
      .join('/');
    if (stringAt(version, 'freshness') === 'Stale') {
      return failed(apiVersion, 'The service behind this API is not answering.');
    }
    const resources = listAt(version, 'resources').map((entry) => ({
      apiVersion,
      kind: stringAt(entry, 'responseKind', 'kind') ?? '',
      plural: stringAt(entry, 'resource') ?? '',
      singular: stringAt(entry, 'singularResource') ?? '',
      shortNames: stringsAt(entry, 'shortNames'),
      namespaced: stringAt(entry, 'scope') === 'Namespaced',
      verbs: stringsAt(entry, 'verbs'),
      subresources: listAt(entry, 'subresources').flatMap((sub) => stringAt(sub, 'subresource') ?? []),
    }));
    return served(resources);
  });
}

/** Old servers, and some proxies, only name their groups. Each must then be asked in turn. */
function listedVersions(root: Json): string[] {
  const grouped = listAt(root, 'groups').flatMap((group) =>
    [dig(group, 'preferredVersion'), ...listAt(group, 'versions')].flatMap(
      (version) => stringAt(version, 'groupVersion') ?? [],
    ),
  );
  return [...new Set([...stringsAt(root, 'versions'), ...grouped])];
}

async function loadVersion(client: ClusterClient, apiVersion: string, timeoutMs: number): Promise<Catalogue> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const { body } = await client.request({ path: apiPath(apiVersion), signal });
    return served(readResourceList(apiVersion, listAt(body, 'resources')));
  } catch (error) {
    if (isFailure(error)) return failed(apiVersion, error.message);
    if (signal.aborted) return failed(apiVersion, 'This API did not answer in time.');
    throw error;
  }
}

function readResourceList(apiVersion: string, entries: Json[]): Resource[] {
  const names = entries.map((entry) => (stringAt(entry, 'name') ?? '').split('/'));
  return entries.flatMap((entry, index) => {
    const [plural = '', subresource] = names[index] ?? [];
    if (subresource) return [];
    return {
      apiVersion,
      kind: stringAt(entry, 'kind') ?? '',
      plural,
      singular: stringAt(entry, 'singularName') ?? '',
      shortNames: stringsAt(entry, 'shortNames'),
      namespaced: dig(entry, 'namespaced') === true,
      verbs: stringsAt(entry, 'verbs'),
      subresources: names.flatMap(([parent, sub]) => (parent === plural && sub ? sub : [])),
    };
  });
}

function served(resources: Resource[]): Catalogue {
  return { resources: resources.filter(({ kind }) => kind !== ''), failures: [] };
}

function failed(apiVersion: string, message: string): Catalogue {
  return { resources: [], failures: [{ apiVersion, message }] };
}

function stringsAt(value: Json, key: string): string[] {
  return listAt(value, key).filter((item) => typeof item === 'string');
}
