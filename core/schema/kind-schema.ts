import type { KindRef } from '#core/api/common.ts';
import type { KindSchema } from '#core/api/schema.ts';
import type { Steps } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject, listAt, member, stringAt } from '#core/json/value.ts';
import { definitionNameOf, definitionsOf, resolveSchema } from './openapi.ts';

export function kindSchemaOf(document: JsonObject, { apiVersion, kind }: KindRef): KindSchema | undefined {
  const name = definitionNameOf(document, { apiVersion, kind });
  if (name === undefined) return undefined;
  const needed = new Map<string, Json>();
  function collect(node: Json): void {
    if (typeof node !== 'object' || node === null) return;
    const target = stringAt(node, '$ref')?.split('/').at(-1);
    if (target !== undefined && !needed.has(target)) {
      const definition = member(definitionsOf(document), target) ?? {};
      needed.set(target, definition);
      collect(definition);
    }
    Object.values(node).forEach(collect);
  }
  collect({ $ref: name });
  return { apiVersion, kind, name, document: { components: { schemas: Object.fromEntries(needed) } } };
}

/** The schema of a list's item or a map's value. An empty one allows anything. */
export function childSchema({ document }: KindSchema, parent: JsonObject, step: string | number): JsonObject {
  const child =
    typeof step === 'number'
      ? parent.items
      : (member(parent.properties, step) ?? parent.additionalProperties);
  return resolveSchema(document, child).schema;
}

export function schemaAt(kind: KindSchema, steps: Steps): JsonObject {
  const root = resolveSchema(kind.document, { $ref: kind.name }).schema;
  return steps.reduce((parent, step) => childSchema(kind, parent, step), root);
}

/** The types that a value may have, or none if any will do. A quantity is a string or a number. */
export function typesOf(schema: JsonObject): string[] {
  if (schema['x-kubernetes-int-or-string'] || schema.format === 'int-or-string') return ['integer', 'string'];
  if (typeof schema.type === 'string') return [schema.type];
  const types = listAt(schema, 'oneOf').map((option) => stringAt(option, 'type'));
  return types.every((type) => type !== undefined) ? types : [];
}

/** Whether the cluster refuses or drops a key that the schema does not name. */
export function isClosed(schema: JsonObject): boolean {
  return (
    isObject(schema.properties) &&
    !schema.additionalProperties &&
    !schema['x-kubernetes-preserve-unknown-fields']
  );
}
