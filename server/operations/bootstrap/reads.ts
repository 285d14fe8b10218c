import pMap from 'p-map';
import type { KindRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { CORE_GROUP } from '#core/bootstrap/applies.ts';
import { CLUSTER_LABEL, servedVersions, versionInUse } from '#core/bootstrap/contract.ts';
import { known, type Reading } from '#core/bootstrap/findings.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';
import { getObject, listPages } from '#server/cluster/resources/objects.ts';
import { servedVersion } from '#server/cluster/resources/served-version.ts';

/** Up to this many objects are read one by one, which takes fewer rights and less data than a list. */
const FEW = 5;

/** A refused credential is thrown, as all else would fail too. */
export async function attempt<Value>(read: Promise<Value>): Promise<Reading<Value>> {
  try {
    return await read;
  } catch (error) {
    if (!isFailure(error) || error.code === 'credentials') throw error;
    return error.code === 'not-found' ? undefined : error;
  }
}

export const servedKind = (client: ClusterClient, kind: string, group = CORE_GROUP): Promise<KindRef> =>
  servedVersion(client, { apiVersion: `${group}/`, kind });

export const readCrd = (client: ClusterClient, name: string): Promise<Reading> =>
  attempt(
    getObject(client, { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', name }),
  );

/** A kind's CRD, and the kind at the version that Cluster API reads: the fields of the contract are in that one. */
export async function readDefinition(
  client: ClusterClient,
  { group, kind }: { group: string; kind: string },
): Promise<{ crd: Reading; type?: KindRef }> {
  const served = await attempt(servedKind(client, kind, group));
  if (!served || isFailure(served)) return { crd: served };
  const crd = await readCrd(client, `${(await findResource(client, served)).plural}.${group}`);
  const readable = known(crd);
  const usable = readable && servedVersions(readable).length > 0;
  return { crd, type: usable ? { apiVersion: `${group}/${versionInUse(readable)}`, kind } : served };
}

interface Wanted<Value> {
  namespace?: string;
  names: (string | undefined)[];
  /** Most of them should carry this Cluster's label, which makes for a shorter list. */
  clusterName?: string;
  keep: (object: JsonObject) => Value;
}

/** Reads any number of objects by name, in a bounded number of requests and pages. */
export async function readNamed<Value>(
  client: ClusterClient,
  type: KindRef,
  { namespace, names, clusterName, keep }: Wanted<Value>,
): Promise<Map<string | undefined, Reading<Value>>> {
  const found = new Map<string | undefined, Reading<Value>>();
  const left = new Set(names.filter((name) => name !== undefined));

  async function list(labelSelector?: string): Promise<void> {
    for await (const page of listPages(client, type, { namespace, labelSelector, pageSize: 250 })) {
      for (const object of page) {
        const { name } = refOf(object);
        if (left.delete(name)) found.set(name, keep(object));
      }
    }
  }

  if (left.size > FEW && clusterName) await attempt(list(`${CLUSTER_LABEL}=${clusterName}`));
  if (left.size > FEW) {
    const outcome = await attempt(list());
    if (isFailure(outcome)) for (const name of left) found.set(name, outcome);
  } else {
    await pMap(left, async (name) =>
      found.set(name, await attempt(getObject(client, { ...type, namespace, name }).then(keep))),
    );
  }
  return found;
}
