import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { isObject, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { apiPath } from './catalogue.ts';
import type { ClusterClient, ClusterReply, ClusterRequest } from './client.ts';
import { findResource } from './discovery.ts';

const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
const PAGE_SIZE = 1000;

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  metadataOnly?: boolean;
}

interface WriteOptions {
  manager: string;
  dryRun?: boolean;
  /** Refuse unknown and repeated fields, rather than drop them with a warning. */
  strict?: boolean;
}

/** With no namespace, the collection spans all of them. A cluster-scoped kind ignores it. */
export async function collectionPath(
  client: ClusterClient,
  kind: KindRef,
  namespace?: string,
): Promise<string[]> {
  const { apiVersion, namespaced, plural } = await findResource(client, kind);
  return [...apiPath(apiVersion), ...(namespaced && namespace ? ['namespaces', namespace] : []), plural];
}

/** With no namespace, the object is in that of the context. */
export async function objectPath(client: ClusterClient, ref: ObjectRef): Promise<string[]> {
  return [...(await collectionPath(client, ref, ref.namespace || client.namespace)), ref.name];
}

export async function getObject(client: ClusterClient, ref: ObjectRef): Promise<JsonObject> {
  const { body } = await client.request({ path: await objectPath(client, ref) });
  return body;
}

/** Every item carries its own apiVersion and kind, which the API server leaves out of most lists. */
export async function listObjects(
  client: ClusterClient,
  { apiVersion, kind }: KindRef,
  { namespace, labelSelector, fieldSelector, metadataOnly }: ListOptions = {},
): Promise<JsonObject[]> {
  const path = await collectionPath(client, { apiVersion, kind }, namespace);
  const items: Json[] = [];
  let next: string | undefined;
  do {
    const { body } = await client.request({
      path,
      query: { labelSelector, fieldSelector, limit: String(PAGE_SIZE), continue: next },
      accept: metadataOnly ? METADATA_ONLY : undefined,
    });
    items.push(...listAt(body, 'items'));
    next = stringAt(body, 'metadata', 'continue');
  } while (next);
  return items.filter(isObject).map((item) => ({ ...item, apiVersion, kind }));
}

export async function applyObject(
  client: ClusterClient,
  object: JsonObject,
  options: WriteOptions & { force?: boolean },
): Promise<ClusterReply> {
  return client.request({
    method: 'PATCH',
    path: await objectPath(client, refOf(object)),
    query: { ...writeQuery(options), force: options.force ? 'true' : undefined },
    contentType: 'application/apply-patch+yaml',
    body: object,
  });
}

export async function patchObject(
  client: ClusterClient,
  ref: ObjectRef,
  operations: Json[],
  options: WriteOptions,
): Promise<ClusterReply> {
  return client.request({
    method: 'PATCH',
    path: await objectPath(client, ref),
    query: writeQuery(options),
    contentType: 'application/json-patch+json',
    body: operations,
  });
}

function writeQuery({ manager, dryRun, strict }: WriteOptions): ClusterRequest['query'] {
  return {
    fieldManager: manager,
    dryRun: dryRun ? 'All' : undefined,
    fieldValidation: strict ? 'Strict' : undefined,
  };
}
