import pMap from 'p-map';
import type { Member } from '#core/api/applications.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import { asMember } from '#core/applications/health.ts';
import { groupBy } from '#core/group-by.ts';
import { isBuiltIn } from '#core/object/built-in.ts';
import { groupKind, refId, refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { findResource } from '#server/cluster/resources/discovery.ts';
import { getObject, listPages } from '#server/cluster/resources/objects.ts';
import { CONCURRENT_KINDS } from '#server/cluster/resources/scan.ts';
import { servedVersion } from '#server/cluster/resources/served-version.ts';

/** Up to this many objects, or namespaces, are each read alone. More are worth one list of all. */
const FEW = 8;

function withoutAnswer(ref: ObjectRef, error: unknown): Member {
  if (!isFailure(error) || error.code === 'credentials') throw error;
  return error.code === 'not-found'
    ? { ref, state: 'missing' }
    : { ref, state: 'unread', message: error.message };
}

interface Reading {
  client: ClusterClient;
  resource: Resource;
  signal?: AbortSignal;
}

async function byList(
  { client, resource, signal }: Reading,
  refs: ObjectRef[],
  namespace?: string,
): Promise<Member[]> {
  const { apiVersion, kind, subresources } = resource;
  // A custom resource can have a status without the subresource.
  const metadataOnly = isBuiltIn({ apiVersion, kind }) && !subresources.includes('status');
  const members = new Map<string, Member>(refs.map((ref) => [refId(ref), { ref, state: 'missing' }]));
  for await (const page of listPages(client, resource, { namespace, metadataOnly, signal })) {
    for (const object of page) {
      const id = refId(refOf(object));
      if (members.has(id)) members.set(id, asMember(object));
    }
  }
  return [...members.values()];
}

/** The widest read that is worth it. Where the user may not make that one, the next narrower. */
async function readKind(reading: Reading, refs: ObjectRef[]): Promise<Member[]> {
  const { client, resource } = reading;
  const byNamespace = [...groupBy(refs, ({ namespace }) => namespace).values()];
  const isOnePlace = byNamespace.length === 1;
  if ((isOnePlace ? refs : byNamespace).length > FEW) {
    try {
      return await byList(reading, refs, isOnePlace ? refs[0]?.namespace : undefined);
    } catch (error) {
      if (!isFailure(error, 'forbidden')) throw error;
    }
  }
  if (!isOnePlace)
    return (await pMap(byNamespace, (some) => readKind(reading, some), { concurrency: 2 })).flat();
  return pMap(
    refs,
    (ref) =>
      getObject(client, { ...ref, apiVersion: resource.apiVersion }).then(asMember, (error: unknown) =>
        withoutAnswer(ref, error),
      ),
    { concurrency: FEW },
  );
}

/** The health of these objects, by `refId`. The requests grow with the number of kinds, and not of objects. */
export async function readHealth(
  client: ClusterClient,
  refs: ObjectRef[],
  signal?: AbortSignal,
): Promise<Map<string, Member>> {
  const distinct = [...new Map(refs.map((ref) => [refId(ref), ref])).values()];
  const read = async (ofKind: ObjectRef[]): Promise<Member[]> => {
    const [first] = ofKind;
    if (!first) return [];
    try {
      const resource = await findResource(client, await servedVersion(client, first));
      return await readKind({ client, resource, signal }, ofKind);
    } catch (error) {
      return ofKind.map((ref) => withoutAnswer(ref, error));
    }
  };
  const byKind = [...groupBy(distinct, groupKind).values()];
  const members = await pMap(byKind, read, { concurrency: CONCURRENT_KINDS, signal });
  return new Map(members.flat().map((member) => [refId(member.ref), member]));
}
