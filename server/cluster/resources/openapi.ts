import { Failure } from '#core/api/failure.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { createClientCache } from '#server/cluster/cache.ts';
import { apiPath } from './catalogue.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

const PATIENCE_MS = 5000;

/** The index names each document by its hash, so only the index goes out of date. */
const indexes = createClientCache<JsonObject>(10_000);
const documents = createClientCache<JsonObject>(10 * 60_000);

/** Every read and preview asks for a schema, and should not each wait for one that hangs. */
const hanging = createClientCache<Set<string>>(60_000);

async function fetchOpenApi(client: ClusterClient, path: string[]): Promise<JsonObject> {
  const hung = await hanging.get(client, 'paths', () => Promise.resolve(new Set()));
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    if (!hung.has(path.join()))
      return (await client.request({ path: ['openapi', 'v3', ...path], signal })).body;
  } catch (error) {
    if (!signal.aborted) throw error;
    hung.add(path.join());
  }
  throw new Failure('unavailable', 'The cluster did not give its schemas in time.');
}

/** The OpenAPI v3 document of one group and version, or undefined if the cluster publishes none. */
export async function openApiDocument(
  client: ClusterClient,
  apiVersion: string,
  { fresh = false } = {},
): Promise<JsonObject | undefined> {
  if (fresh) indexes.forget(client, 'index');
  const index = await indexes.get(client, 'index', () => fetchOpenApi(client, []));
  const path = apiPath(apiVersion);
  const url = stringAt(index, 'paths', path.join('/'), 'serverRelativeURL');
  if (url === undefined) return undefined;
  // The hash is only our key. Sent along, one that has just gone out of date is answered with a redirect.
  // The paths are most of a document, and nothing here needs them.
  return documents.get(client, url, async () => ({
    components: (await fetchOpenApi(client, path)).components ?? {},
  }));
}
