import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Failure } from '#core/api/failure.ts';
import { nameSelector } from '#core/object/selectors.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findServed } from '#server/cluster/resources/discovery.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { servedVersion } from '#server/cluster/resources/served-version.ts';

function gunzipUpTo(packed: Uint8Array, maxBytes: number): Promise<Uint8Array> {
  return promisify(gunzip)(packed, { maxOutputLength: maxBytes }).catch((error: unknown) => {
    if (!(error instanceof RangeError)) throw error;
    throw new Failure('too-large', `It unpacks to more than the limit of ${maxBytes / 2 ** 20} MiB.`);
  });
}

/** The client is opened at the first read, so that a wrong management context fails that read alone. */
function reads(open: () => ClusterClient): Lookup {
  return {
    served: async (kind) => findServed(open(), kind),
    get: async (ref) => getObject(open(), { ...ref, ...(await servedVersion(open(), ref)) }),
    list: async (kind, { name, ...where }) =>
      listObjects(open(), await servedVersion(open(), kind), {
        ...where,
        fieldSelector: name && nameSelector(name),
      }),
    gunzip: gunzipUpTo,
  };
}

export function lookupIn(client: ClusterClient): Lookup {
  const { management } = client;
  const own = reads(() => client);
  if (!management) return own;
  return {
    ...own,
    management: () => ({
      ...reads(() => management.client()),
      context: management.context,
      managed: () => own,
    }),
  };
}

function remembered<Args extends unknown[], Value>(
  read: (...args: Args) => Value,
  keyOf: (...args: Args) => unknown[],
): (...args: Args) => Value {
  const known = new Map<string, Value>();
  return (...args) => {
    const key = JSON.stringify(keyOf(...args));
    const value = known.get(key) ?? read(...args);
    known.set(key, value);
    return value;
  };
}

/** Makes each read once, a failed one included, since a reconciler has many objects. */
export function remembering(lookup: Lookup): Lookup {
  const management = lookup.management && remembering(lookup.management());
  return {
    ...lookup,
    management: management && (() => management),
    served: remembered(
      (kind) => lookup.served(kind),
      ({ apiVersion, kind }) => [apiVersion, kind],
    ),
    get: remembered(
      (ref) => lookup.get(ref),
      ({ apiVersion, kind, namespace, name }) => [apiVersion, kind, namespace, name],
    ),
    list: remembered(
      (kind, where) => lookup.list(kind, where),
      ({ apiVersion, kind }, { namespace, name, labelSelector, metadataOnly }) => [
        apiVersion,
        kind,
        namespace,
        name,
        labelSelector,
        metadataOnly,
      ],
    ),
  };
}
