import type { KindRef } from '#core/api/common.ts';
import type { Shape } from '#core/api/schema.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { shapeFromClaims, shapeFromOpenApi } from '#core/schema/shape.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { openApiDocument } from './openapi.ts';

const shapes = new WeakMap<JsonObject, Map<string, Shape | undefined>>();

async function publishedShape(
  client: ClusterClient,
  kind: KindRef,
  fresh: boolean,
): Promise<Shape | undefined> {
  const document = await openApiDocument(client, kind.apiVersion, { fresh });
  if (!document) return undefined;
  const known = shapes.get(document) ?? new Map<string, Shape | undefined>();
  shapes.set(document, known);
  if (!known.has(kind.kind)) known.set(kind.kind, shapeFromOpenApi(document, kind));
  return known.get(kind.kind);
}

/** Undefined if the cluster publishes no schema for the kind, or it cannot be had. */
export function shapeOfKind(client: ClusterClient, kind: KindRef): Promise<Shape | undefined> {
  return publishedShape(client, kind, false)
    .then((shape) => shape ?? publishedShape(client, kind, true))
    .catch(() => undefined);
}

/** For a kind with no schema, the shape is read off the claims on some versions of an object. */
export const claimedShape = (...versions: JsonObject[]): Shape =>
  shapeFromClaims(allClaims(versions.flatMap(entriesOf)));

export async function shapeOf(
  client: ClusterClient,
  object: JsonObject,
  ...versions: JsonObject[]
): Promise<Shape> {
  return (await shapeOfKind(client, refOf(object))) ?? claimedShape(object, ...versions);
}
