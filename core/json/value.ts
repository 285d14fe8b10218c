/** JSON as Kubernetes stores it. An integer is a bigint exactly when a number cannot hold it. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads an own key only: `constructor` and `__proto__` are legal ConfigMap keys. */
export function member(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function dig(value: Json | undefined, ...keys: string[]): Json | undefined {
  let found = value;
  for (const key of keys) found = member(found, key);
  return found;
}

export function stringAt(value: Json | undefined, ...keys: string[]): string | undefined {
  const found = dig(value, ...keys);
  return typeof found === 'string' ? found : undefined;
}

export function numberAt(value: Json | undefined, ...keys: string[]): number | undefined {
  const found = dig(value, ...keys);
  return typeof found === 'number' ? found : undefined;
}

/** The map at these keys, or an empty one. */
export function objectAt(value: Json | undefined, ...keys: string[]): JsonObject {
  const found = dig(value, ...keys);
  return isObject(found) ? found : {};
}

/** The list at these keys, or an empty one. */
export function listAt(value: Json | undefined, ...keys: string[]): Json[] {
  const found = dig(value, ...keys);
  return Array.isArray(found) ? found : [];
}

/** Every string, number and boolean in a value, at any depth. */
export function scalarsIn(value: Json | undefined): (string | number | bigint | boolean)[] {
  if (value === undefined || value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(scalarsIn) : [value];
}

export const textsIn = (value: Json | undefined): string[] => scalarsIn(value).map(String);

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** A copy with `value` at these keys, creating maps on the way. `undefined` removes the last key. */
export function withValue(object: JsonObject, keys: readonly string[], value: Json | undefined): JsonObject {
  const [key, ...rest] = keys;
  if (key === undefined) return isObject(value) ? value : {};
  if (value === undefined && dig(object, ...keys) === undefined) return object;
  const next = rest.length > 0 ? withValue(objectAt(object, key), rest, value) : value;
  return next === undefined ? omit(object, [key]) : { ...object, [key]: next };
}

/** Deep equality, in which the order of a list counts and the order of a map's keys does not. */
export function equal(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => equal(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], member(b, key)));
}
