import { isFailure, type Problem } from '#core/api/failure.ts';
import { type Child, childrenOf } from '#core/fields/shape.ts';
import { equal, isObject, type Json, type JsonObject, listAt, member, stringAt } from '#core/json/value.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { mapYamlDocuments } from '#core/yaml/source-map.ts';
import type { SourceNode } from '#core/yaml/source-node.ts';
import { writeInline } from '#core/yaml/write.ts';
import type { KindSchema, Shape } from '#core/api/schema.ts';
import { childSchema, isClosed, schemaAt, typesOf } from './kind-schema.ts';
import { shapeFromOpenApi } from './shape.ts';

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

/** Every item that shares its key with another, such as a port with the same number and protocol. */
function* repeatedItems(node: SourceNode, shape: Shape): Generator<Problem> {
  const lineOf = ({ step }: Child): number | undefined => {
    const item = node.children.get(String(step));
    return (item?.children.get(shape.keys?.[0] ?? '') ?? item)?.lines.start;
  };
  const earlier = new Map<string, Child>();
  for (const child of childrenOf(node.value, shape) ?? []) {
    const twin = earlier.get(child.segment);
    if (twin) {
      const same = `has the same ${shape.keys?.join(' and ') ?? 'value'}`;
      yield { line: lineOf(twin), message: `Duplicate: the item on line ${lineOf(child)} ${same}.` };
      yield { line: lineOf(child), message: `Duplicate: the item on line ${lineOf(twin)} ${same}.` };
    }
    earlier.set(child.segment, child);
    const written = node.children.get(String(child.step));
    if (written) yield* repeatedItems(written, child.shape);
  }
}

/** In a file that is written in quotes, line by line, YAML joins a line that lacks its ending to the next. */
function* joinedLines(
  text: string,
  { valueStart, valueEnd, lines, children }: SourceNode,
): Generator<Problem> {
  for (const child of children.values()) yield* joinedLines(text, child);
  if (!text.startsWith('"\\\n', valueStart)) return;
  const written = text.slice(valueStart, valueEnd).split('\n');
  const ending = written.some((line) => line.endsWith('\\r\\n\\')) ? '\\r\\n\\' : '\\n\\';
  for (const [index, line] of written.slice(0, -1).entries()) {
    if (line.endsWith('\\')) continue;
    const message = `End this line with ${ending} as the others do, or it runs into the next.`;
    yield { line: lines.end - written.length + 1 + index, message };
  }
}

/** What the cluster would probably object to. Each document is held to the schema of its own kind. */
export function hintsOf(text: string, schemas: KindSchema[]): Problem[] {
  try {
    const hints = mapYamlDocuments(text).flatMap(({ root, value, warnings }) => {
      const schema = schemas.find(
        ({ apiVersion, kind }) =>
          apiVersion === stringAt(value, 'apiVersion') && kind === stringAt(value, 'kind'),
      );
      if (!root || !schema) return warnings;
      return [
        ...warnings,
        ...hintsIn(schema, root, schemaAt(schema, [])),
        ...repeatedItems(root, shapeFromOpenApi(schema.document, schema) ?? {}),
        ...joinedLines(text, root),
      ];
    });
    return hints.slice(0, MAX_HINTS);
  } catch (error) {
    if (isFailure(error)) return error.details.problems ?? [];
    throw error;
  }
}
