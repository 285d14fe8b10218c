import { decode, encode } from 'js-base64';
import { type JsonObject, objectAt, withValue } from '#core/json/value.ts';

export const HIDDEN = '<hidden>';

/** Tools that keep a compressed copy of the manifest, which no search for a value would find. */
const COPY_ANNOTATIONS = new Set(['objectset.rio.cattle.io/applied', 'banzaicloud.com/last-applied']);
/** A manifest, or a URL with a password. These stay hidden after the value that they copy has changed. */
const LOOKS_LIKE_A_SECRET = /"(data|stringData)"\s*:|^\s*(data|stringData):|:\/\/[^\s/:@]*:[^\s/@]+@/m;
/** A shorter value, such as "true", would turn up in other text by chance. */
export const SHORTEST_COPY = 6;

const BASE64 = /^[A-Za-z0-9+/\r\n]*(=[\r\n]*){0,2}$/;

export const isBase64 = (text: string): boolean =>
  BASE64.test(text) && text.replaceAll(/[\r\n]/g, '').length % 4 === 0;

export function isSecret(object: { apiVersion?: unknown; kind?: unknown }): boolean {
  return object.apiVersion === 'v1' && object.kind === 'Secret';
}

function stringsIn(object: JsonObject, field: string): string[] {
  return Object.values(objectAt(object, field)).filter((value) => typeof value === 'string');
}

/** A Secret's values as base64, as text, and inside JSON. */
export function spellings(secrets: JsonObject[]): string[] {
  const encoded = secrets.flatMap((secret) => stringsIn(secret, 'data'));
  const typed = secrets.flatMap((secret) => stringsIn(secret, 'stringData'));
  const valid = [...encoded.filter(isBase64), ...typed.map((value) => encode(value))];
  const plain = valid.map((value) => decode(value));
  const all = [
    ...encoded,
    ...valid,
    ...plain.flatMap((value) => [value.trim(), JSON.stringify(value).slice(1, -1)]),
  ];
  return [...new Set(all)].filter(Boolean);
}

function hide(
  object: JsonObject,
  keys: string[],
  isHidden: (key: string, text: string) => boolean,
): JsonObject {
  const entries = Object.entries(objectAt(object, ...keys));
  if (entries.length === 0) return object;
  const masked = entries.map(([key, value]) => [
    key,
    typeof value !== 'string' || isHidden(key, value) ? HIDDEN : value,
  ]);
  return withValue(object, keys, Object.fromEntries(masked) as JsonObject);
}

/** A Secret without its values, or copies of them or of those of its `versions`. Other objects are unchanged. */
export function maskSecret(object: JsonObject, ...versions: JsonObject[]): JsonObject {
  if (!isSecret(object)) return object;
  const values = spellings([object, ...versions]);
  const isCopy = (key: string, text: string): boolean =>
    COPY_ANNOTATIONS.has(key) ||
    LOOKS_LIKE_A_SECRET.test(text) ||
    values.some((value) => (value.length < SHORTEST_COPY ? text === value : text.includes(value)));
  const withoutValues = hide(
    hide(object, ['data'], () => true),
    ['stringData'],
    () => true,
  );
  return hide(withoutValues, ['metadata', 'annotations'], isCopy);
}
