import { canonicalJson, parseJsonOrNothing, stringifyJson } from '#core/json/text.ts';
import { isObject, type Json, type JsonObject } from '#core/json/value.ts';

/**
 * One step as managedFields writes it: `f:name` for a map's key, `k:{"name":"api"}` for an item of a
 * keyed list, `v:"text"` for an item of a set. Steps are canonical, so they compare as strings.
 */
export type Segment = string;
export type FieldPath = readonly Segment[];

export const fieldSegment = (name: string): Segment => `f:${name}`;
export const keySegment = (key: JsonObject): Segment => `k:${canonicalJson(key)}`;
export const valueSegment = (value: Json): Segment => `v:${canonicalJson(value)}`;

/** The path through nested maps with these keys. */
export const fieldsPath = (...names: string[]): FieldPath => names.map(fieldSegment);

export function fieldNameOf(segment: Segment | undefined): string | undefined {
  return segment?.startsWith('f:') ? segment.slice(2) : undefined;
}

const payloadOf = (segment: Segment): Json | undefined => parseJsonOrNothing(segment.slice(2));

export function itemKeyOf(segment: Segment | undefined): JsonObject | undefined {
  const key = segment?.startsWith('k:') ? payloadOf(segment) : undefined;
  return isObject(key) ? key : undefined;
}

/** Go escapes `<`, `>` and `&` in JSON. A segment that cannot be read is kept, and matches no field. */
export function canonicalSegment(segment: string): Segment {
  const key = itemKeyOf(segment);
  if (key) return keySegment(key);
  const value = segment.startsWith('v:') ? payloadOf(segment) : undefined;
  return value === undefined ? segment : valueSegment(value);
}

/** A string that is equal for equal paths, for use as a Map's key. */
export const pathId = (path: FieldPath): string => JSON.stringify(path);

export function commonLength(a: FieldPath, b: FieldPath): number {
  const split = a.findIndex((segment, index) => segment !== b[index]);
  return split === -1 ? a.length : split;
}

/** Whether `path` is `ancestor` or lies below it. */
export function isWithin(path: FieldPath, ancestor: FieldPath): boolean {
  return commonLength(ancestor, path) === ancestor.length;
}

/** The items of keyed lists that the path passes through or ends at, outermost first. */
export function itemsAlong(path: FieldPath): FieldPath[] {
  return path.flatMap((segment, index) => (itemKeyOf(segment) ? [path.slice(0, index + 1)] : []));
}

const plain = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value));

function describeSegment(segment: Segment): string {
  const name = fieldNameOf(segment);
  if (name !== undefined) return /^[\w-]+$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
  const key = itemKeyOf(segment);
  return `[${key ? Object.values(key).map(plain).join('/') : plain(payloadOf(segment) ?? segment)}]`;
}

/** For people: `spec.containers[api].image`. */
export function describePath(path: FieldPath): string {
  return path.map(describeSegment).join('').replace(/^\./, '');
}

/** From the outermost list on, or the last two steps: `containers[api].image`, `labels.tier`. */
export function shortPath(path: FieldPath): string {
  const item = path.findIndex((segment) => fieldNameOf(segment) === undefined);
  return describePath(path.slice(item > 0 ? item - 1 : -2));
}

/** Whether the field is one of those that name its list item, as `name` does a container. */
export function isItemKey(path: FieldPath): boolean {
  const name = fieldNameOf(path.at(-1));
  return name !== undefined && Object.hasOwn(itemKeyOf(path.at(-2)) ?? {}, name);
}
