import { encode } from 'js-base64';
import type { Problem } from '#core/api/failure.ts';
import { invalidAt } from '#core/api/invalid-at.ts';
import type { Steps } from '#core/json/pointer.ts';
import { dig, isObject, type Json, type JsonObject, objectAt, omit, withValue } from '#core/json/value.ts';
import { HIDDEN, isBase64, isSecret } from './mask.ts';

function refuse(steps: Steps, cause: string, more?: Pick<Problem, 'encoding'>): never {
  throw invalidAt(steps, `${steps.join('.')} ${cause}`, more);
}

/** Checked here because the API server's own complaint would quote the value. */
function valuesOf(secret: JsonObject, field: string): [string, string][] {
  const values = secret[field] ?? {};
  if (!isObject(values)) refuse([field], 'must be a map of keys to values.');
  return Object.entries(values).map(([key, value]) => {
    // A chart leaves `pass:` for a value that was not given, and the cluster stores that as empty.
    const text = value ?? '';
    return typeof text === 'string'
      ? [key, text]
      : refuse([field, key], 'must be a string. Put it in quotes.');
  });
}

/** Moves `stringData` into `data`, as the server would: claims on `stringData` match no stored field. */
export function withDataOnly(object: JsonObject): JsonObject {
  if (!isSecret(object)) return object;
  const encoded = valuesOf(object, 'data');
  for (const [key, value] of encoded) {
    if (value !== HIDDEN && !isBase64(value))
      refuse(['data', key], 'is not base64. Plain text goes under stringData.', { encoding: 'plain' });
  }
  const plain = valuesOf(object, 'stringData').map(([key, value]) => [
    key,
    value === HIDDEN ? value : encode(value),
  ]);
  const rest = omit(object, ['stringData']);
  return plain.length === 0
    ? rest
    : { ...rest, data: Object.fromEntries([...encoded, ...plain]) as JsonObject };
}

/** Puts the live value wherever a Secret still reads `<hidden>`, so that a mask is never written. */
export function unmaskSecret(object: JsonObject, live: JsonObject): JsonObject {
  if (!isSecret(object)) return object;
  return [['data'], ['metadata', 'annotations']].reduce((secret, keys) => {
    const entries = Object.entries(objectAt(secret, ...keys)).map(([key, value]): [string, Json] => {
      const real = value === HIDDEN ? dig(live, ...keys, key) : value;
      if (real === undefined)
        refuse([...keys, key], `is new, so ${HIDDEN} stands for nothing. Type its value.`);
      return [key, real];
    });
    return entries.length > 0 ? withValue(secret, keys, Object.fromEntries(entries)) : secret;
  }, object);
}
