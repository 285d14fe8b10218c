import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { isObject, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { apiPath } from './catalogue.ts';
import type { ClusterClient, ClusterReply, ClusterRequest } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { findResource } from './discovery.ts';

const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
const PAGE_SIZE = 1000;

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  metadataOnly?: boolean;
  pageSize?: number;
  signal?: AbortSignal;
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

export async function getObject(
  client: ClusterClient,
  ref: ObjectRef,
  signal?: AbortSignal,
): Promise<JsonObject> {
  const { body } = await client.request({ path: await objectPath(client, ref), signal });
  return body;
}

/** A list that outlasts its snapshot is refused with a token that goes on from there, in a newer one. */
function tokenAfterExpiry(error: unknown): string | undefined {
  const expired = error instanceof ClusterError && error.httpStatus === 410;
  return expired ? stringAt(error.status, 'metadata', 'continue') : undefined;
}

/** Every item carries its own apiVersion and kind, which the API server leaves out of most lists. */
export async function* listPages(
  client: ClusterClient,
  { apiVersion, kind }: KindRef,
  { namespace, labelSelector, fieldSelector, metadataOnly, pageSize = PAGE_SIZE, signal }: ListOptions = {},
): AsyncGenerator<JsonObject[]> {
  const path = await collectionPath(client, { apiVersion, kind }, namespace);
  const pageAt = (token: string | undefined): Promise<ClusterReply> =>
    client.request({
      path,
      query: { labelSelector, fieldSelector, limit: String(pageSize), continue: token },
      accept: metadataOnly ? METADATA_ONLY : undefined,
      signal,
    });
  let next: string | undefined;
  do {
    const { body } = await pageAt(next).catch((error: unknown) => {
      const token = tokenAfterExpiry(error);
      if (!token) throw error;
      return pageAt(token);
    });
    next = stringAt(body, 'metadata', 'continue');
    yield listAt(body, 'items')
      .filter(isObject)
      .map((item) => Object.assign(item, { apiVersion, kind }));
  } while (next);
}

export async function listObjects(
  client: ClusterClient,
  kind: KindRef,
  options?: ListOptions,
): Promise<JsonObject[]> {
  const pages: JsonObject[][] = [];
  for await (const page of listPages(client, kind, options)) pages.push(page);
  return pages.flat();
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
