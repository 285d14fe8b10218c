import type { Revealed } from '#core/api/object.ts';
import { dig, type JsonObject, objectAt, omit, withValue } from '#core/json/value.ts';
import { HIDDEN } from '#core/secrets/mask.ts';

export function withoutKey(secret: JsonObject, field: string, key: string): JsonObject {
  if (dig(secret, field, key) === undefined) return secret;
  const rest = omit(objectAt(secret, field), [key]);
  return Object.keys(rest).length > 0 ? { ...secret, [field]: rest } : omit(secret, [field]);
}

const fieldOf = ({ encoding }: Revealed): string => (encoding === 'text' ? 'stringData' : 'data');

/** Text moves to `stringData`. Anything else stays under `data`, as base64. */
export function withRevealed(secret: JsonObject, [key, revealed]: [string, Revealed]): JsonObject {
  if (dig(secret, 'data', key) !== HIDDEN || dig(secret, 'stringData', key) !== undefined) return secret;
  const rest = revealed.encoding === 'text' ? withoutKey(secret, 'data', key) : secret;
  return withValue(rest, [fieldOf(revealed), key], revealed.value);
}

/** A value that was typed over stays. */
export function withHidden(secret: JsonObject, [key, revealed]: [string, Revealed]): JsonObject {
  if (dig(secret, fieldOf(revealed), key) !== revealed.value) return secret;
  return withValue(withoutKey(secret, 'stringData', key), ['data', key], HIDDEN);
}
