import type { KindRef } from '#core/api/common.ts';
import type { Shape } from '#core/api/schema.ts';
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  member,
  objectAt,
  stringAt,
} from '#core/json/value.ts';
import { definitionNameOf, resolveSchema } from './openapi.ts';
import { type FieldSet, union } from '#core/fields/field-set.ts';
import { fieldNameOf, itemKeyOf } from '#core/fields/path.ts';

const RAW_EXTENSION = 'io.k8s.apimachinery.pkg.runtime.RawExtension';

const isPlain = (shape: Shape): boolean => Object.keys(shape).length === 0;

function mapShape(named: [string, Shape][], each: Shape = {}): Shape {
  const fields = named.filter(([, shape]) => !isPlain(shape));
  return {
    ...(fields.length > 0 ? { fields: Object.fromEntries(fields) } : {}),
    ...(isPlain(each) ? {} : { each }),
  };
}

/** The key fields of a list: none for a set, undefined for an atomic list. Old types have only patch hints. */
function listKeys(schema: JsonObject): string[] | undefined {
  const listType = stringAt(schema, 'x-kubernetes-list-type');
  if (listType === 'map')
    return listAt(schema, 'x-kubernetes-list-map-keys').filter((key) => typeof key === 'string');
  if (listType === 'set') return [];
  if (listType || !stringAt(schema, 'x-kubernetes-patch-strategy')?.includes('merge')) return undefined;
  const mergeKey = stringAt(schema, 'x-kubernetes-patch-merge-key');
  return mergeKey ? [mergeKey] : [];
}

function shapeOfSchema(document: JsonObject, node: Json | undefined, enclosing: string[]): Shape {
  const { schema, name } = resolveSchema(document, node);
  if (name !== undefined && enclosing.includes(name)) return {};
  if (name === RAW_EXTENSION || schema['x-kubernetes-map-type'] === 'atomic') return { atomic: true };
  const inner = (child: Json | undefined): Shape =>
    isObject(child) ? shapeOfSchema(document, child, name ? [...enclosing, name] : enclosing) : {};

  if (schema.type !== 'array') {
    const named = Object.entries(objectAt(schema, 'properties'));
    return mapShape(
      named.map(([key, child]) => [key, inner(child)]),
      inner(schema.additionalProperties),
    );
  }
  const keys = listKeys(schema);
  if (!keys) return {};
  if (keys.length === 0) return { set: true };
  const properties = objectAt(resolveSchema(document, schema.items).schema, 'properties');
  const defaults = keys.flatMap((key): [string, Json][] => {
    const value = member(member(properties, key), 'default');
    return value === undefined ? [] : [[key, value]];
  });
  return { keys, keyDefaults: Object.fromEntries(defaults), each: inner(schema.items) };
}

/** The shape of a kind, from the OpenAPI v3 document of its group and version. */
export function shapeFromOpenApi(document: JsonObject, kind: KindRef): Shape | undefined {
  const name = definitionNameOf(document, kind);
  return name === undefined
    ? undefined
    : shapeOfSchema(document, { $ref: `#/components/schemas/${name}` }, []);
}

/** For a kind that publishes no schema: what its managedFields give away. */
export function shapeFromClaims(claims: FieldSet): Shape {
  const children = [...claims.children];
  if (children.some(([segment]) => segment.startsWith('v:'))) return { set: true };
  const keys = new Set(children.flatMap(([segment]) => Object.keys(itemKeyOf(segment) ?? {})));
  if (keys.size > 0) return { keys: [...keys], each: shapeFromClaims(union(...claims.children.values())) };
  return mapShape(
    children.map(([segment, child]) => [fieldNameOf(segment) ?? segment, shapeFromClaims(child)]),
  );
}
