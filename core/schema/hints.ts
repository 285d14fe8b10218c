import { isFailure, type Problem } from '#core/api/failure.ts';
import { equal, isObject, type Json, type JsonObject, listAt, member, stringAt } from '#core/json/value.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { mapYamlDocuments } from '#core/yaml/source-map.ts';
import type { SourceNode } from '#core/yaml/source-node.ts';
import { writeInline } from '#core/yaml/write.ts';
import type { KindSchema } from '#core/api/schema.ts';
import { childSchema, isClosed, schemaAt, typesOf } from './kind-schema.ts';

const MAX_HINTS = 100;

const TYPE_NAMES = new Map([
  ['string', 'text'],
  ['integer', 'a whole number'],
  ['number', 'a number'],
  ['boolean', 'true or false'],
  ['array', 'a list'],
  ['object', 'a map'],
]);

function typeOf(value: Json): string {
  if (typeof value === 'bigint' || Number.isInteger(value)) return 'integer';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** It never quotes the value, which may be a Secret's. */
function valueHint(value: Json, schema: JsonObject): string | undefined {
  // To the cluster, null and an empty string mostly mean "not set".
  if (value === null || value === HIDDEN) return undefined;
  const [types, type] = [typesOf(schema), typeOf(value)];
  if (types.length > 0 && !types.includes(type) && !(type === 'integer' && types.includes('number'))) {
    const expected = types.map((name) => TYPE_NAMES.get(name) ?? name).join(' or ');
    const advice = types.includes('string') && typeof value !== 'object' ? ' Put it in quotes.' : '';
    return `Expected ${expected}, but this reads as ${TYPE_NAMES.get(type)}.${advice}`;
  }
  const options = listAt(schema, 'enum');
  if (options.length === 0 || value === '' || options.some((option) => equal(option, value)))
    return undefined;
  return `Expected one of: ${options.map(writeInline).join(', ')}.`;
}

function missingFields(kind: KindSchema, value: Json, schema: JsonObject): string[] {
  if (!isObject(value)) return [];
  return listAt(schema, 'required')
    .filter((key) => typeof key === 'string')
    .filter(
      (key) => member(value, key) === undefined && childSchema(kind, schema, key).default === undefined,
    );
}

function* hintsIn(kind: KindSchema, node: SourceNode, schema: JsonObject): Generator<Problem> {
  const { value, lines, children } = node;
  const message = valueHint(value, schema);
  if (message) {
    yield { line: lines.start, message };
    return;
  }
  for (const key of missingFields(kind, value, schema)) {
    yield { line: lines.start, message: `The field "${key}" is required here.` };
  }
  for (const [key, child] of children) {
    if (isClosed(schema) && member(schema.properties, key) === undefined) {
      yield { line: child.lines.start, message: `${kind.kind} has no field "${key}" here.` };
    } else {
      yield* hintsIn(kind, child, childSchema(kind, schema, Array.isArray(value) ? Number(key) : key));
    }
  }
}

/** What the cluster would probably object to. Each document is held to the schema of its own kind. */
export function hintsOf(text: string, schemas: KindSchema[]): Problem[] {
  try {
    const hints = mapYamlDocuments(text).flatMap(({ root, value }) => {
      const schema = schemas.find(
        ({ apiVersion, kind }) =>
          apiVersion === stringAt(value, 'apiVersion') && kind === stringAt(value, 'kind'),
      );
      return root && schema ? [...hintsIn(schema, root, schemaAt(schema, []))] : [];
    });
    return hints.slice(0, MAX_HINTS);
  } catch (error) {
    if (isFailure(error)) return error.details.problems ?? [];
    throw error;
  }
}
