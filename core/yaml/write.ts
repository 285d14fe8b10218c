import { Failure } from '#core/api/failure.ts';
import { isObject, type Json } from '#core/json/value.ts';
import { MAX_DEPTH, TOO_DEEP } from './limits.ts';
import { blockString, inlineString, quotedLines } from './write-scalar.ts';

const STEP = '  ';
/** YAML looks no further than this for a key's colon. */
const LONGEST_SIMPLE_KEY = 1000;

/** A scalar, or an empty map or list, on one line. Anything else has no such form. */
export function writeInline(value: Json): string | undefined {
  if (typeof value === 'string') return inlineString(value);
  if (Array.isArray(value)) return value.length === 0 ? '[]' : undefined;
  if (isObject(value)) return Object.keys(value).length === 0 ? '{}' : undefined;
  return String(value);
}

function writeLeaf(value: Json, indent: string): string | undefined {
  if (typeof value !== 'string') return writeInline(value);
  return blockString(value, indent) ?? quotedLines(value, indent) ?? inlineString(value);
}

function writeCollection(value: Json, indent: string): string {
  if (indent.length >= MAX_DEPTH * STEP.length) throw new Failure('too-large', TOO_DEEP);
  const entries = isObject(value)
    ? Object.entries(value).map(([key, child]) => writeEntry(key, child, indent))
    : [value].flat().map((item) => writeEntry(undefined, item, indent));
  return entries.join(`\n${indent}`);
}

/** A map's entry, or with no key a list's item, for a place that `indent` already precedes. */
export function writeEntry(key: string | undefined, value: Json, indent: string): string {
  const inner = indent + STEP;
  const leaf = writeLeaf(value, inner);
  if (key === undefined) return `- ${leaf ?? writeCollection(value, inner)}`;
  const name = inlineString(key);
  const head = name.length > LONGEST_SIMPLE_KEY ? `? ${name}\n${indent}:` : `${name}:`;
  return leaf === undefined ? `${head}\n${inner}${writeCollection(value, inner)}` : `${head} ${leaf}`;
}

/** Text that kubectl and readYaml read back exactly, with either kind of line end. No line is folded. */
export function writeYaml(value: Json): string {
  return `${writeInline(value) ?? writeCollection(value, '')}\n`;
}
