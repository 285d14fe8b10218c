import { type JsonObject, listAt, objectAt, stringAt } from '#core/json/value.ts';
import { inlineString } from '#core/yaml/write-scalar.ts';
import { writeInline } from '#core/yaml/write.ts';
import type { KindSchema } from '#core/api/schema.ts';
import { childSchema, schemaAt, typesOf } from './kind-schema.ts';
import { readLine, siblingKeys, stepsAround } from './outline.ts';

/** All of it is a cluster's text. */
export interface FieldHelp {
  name: string;
  type: string;
  description: string;
}

export interface Completion extends FieldHelp {
  /** Replaces the line from the offset `from` to the cursor. */
  text: string;
  from: number;
}

function helpOf(name: string, schema: JsonObject): FieldHelp {
  return { name, type: typesOf(schema).join(' or '), description: stringAt(schema, 'description') ?? '' };
}

function valuesOf(schema: JsonObject, from: number): Completion[] {
  const values = schema.type === 'boolean' ? [true, false] : listAt(schema, 'enum');
  return values
    .flatMap((value) => writeInline(value) ?? [])
    .map((text) => ({ ...helpOf(text, schema), text, from }));
}

/** What follows a key, up to where its value is typed. */
function opening({ type }: JsonObject, column: number): string {
  const below = `:\n${' '.repeat(column + 2)}`;
  return type === 'object' ? below : type === 'array' ? `${below}- ` : ': ';
}

/** What may be typed at an offset of a line. Both count from 0. */
export function completionsAt(
  kind: KindSchema,
  lines: string[],
  index: number,
  offset: number,
): Completion[] {
  const line = lines[index] ?? '';
  const { lead, key, rest } = readLine(line.slice(0, offset));
  const steps = stepsAround(lines, index, lead);
  if (!steps || /[\s#]/.test(rest)) return [];
  const parent = schemaAt(kind, steps);
  const from = offset - rest.length;
  if (key !== undefined) return line[from - 1] === ' ' ? valuesOf(childSchema(kind, parent, key), from) : [];

  const present = new Set(siblingKeys(lines, index, lead));
  const hasColon = readLine(line).key !== undefined;
  const fields = Object.keys(objectAt(parent, 'properties'))
    .filter((name) => !present.has(name) && !(steps.length === 0 && name === 'status'))
    .map((name) => {
      const schema = childSchema(kind, parent, name);
      const text = inlineString(name) + (hasColon ? '' : opening(schema, lead.length));
      return { ...helpOf(name, schema), text, from };
    });
  return [...fields, ...valuesOf(parent, from)];
}

/** The documentation of the field whose key is at an offset of a line. */
export function helpAt(
  kind: KindSchema,
  lines: string[],
  index: number,
  offset: number,
): FieldHelp | undefined {
  const line = lines[index] ?? '';
  const { lead, key, rest } = readLine(line);
  if (key === undefined || offset < lead.length || offset >= line.length - rest.length) return undefined;
  const steps = stepsAround(lines, index, lead);
  const help = steps && helpOf(key, schemaAt(kind, [...steps, key]));
  return help?.type || help?.description ? help : undefined;
}
