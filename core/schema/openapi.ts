import type { KindRef } from '#core/api/common.ts';
import { isObject, type Json, type JsonObject, listAt, objectAt, omit, stringAt } from '#core/json/value.ts';

export function definitionsOf(document: JsonObject): JsonObject {
  return objectAt(document, 'components', 'schemas');
}

/** The name under which an OpenAPI v3 document defines a kind. */
export function definitionNameOf(document: JsonObject, { apiVersion, kind }: KindRef): string | undefined {
  const defines = (gvk: Json): boolean =>
    stringAt(gvk, 'kind') === kind &&
    [stringAt(gvk, 'group'), stringAt(gvk, 'version')].filter(Boolean).join('/') === apiVersion;
  return Object.entries(definitionsOf(document)).find(([, schema]) =>
    listAt(schema, 'x-kubernetes-group-version-kind').some(defines),
  )?.[0];
}

/** Follows a reference, which Kubernetes wraps in `allOf` when the field has keywords of its own. */
export function resolveSchema(
  document: JsonObject,
  node: Json | undefined,
): { schema: JsonObject; name?: string } {
  if (!isObject(node)) return { schema: {} };
  const name = (stringAt(node, '$ref') ?? stringAt(listAt(node, 'allOf')[0], '$ref'))?.split('/').at(-1);
  if (name === undefined) return { schema: node };
  return { schema: { ...objectAt(definitionsOf(document), name), ...omit(node, ['$ref', 'allOf']) }, name };
}
