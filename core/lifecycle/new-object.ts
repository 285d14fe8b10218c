import { invalidAt } from '#core/api/invalid-at.ts';
import {
  dig,
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  stringAt,
  withValue,
} from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { LAST_APPLIED } from '#core/object/well-known.ts';
import { HIDDEN, isSecret } from '#core/secrets/mask.ts';

/** A typed or pasted manifest, ready to be created: without what a server or kubectl once wrote on it. */
export function newObjectFrom(value: Json): JsonObject {
  if (!isObject(value))
    throw invalidAt([], 'A manifest is a map with an apiVersion, a kind and a metadata.name.');
  const isGenerated = !dig(value, 'metadata', 'name') && dig(value, 'metadata', 'generateName');
  for (const keys of [['apiVersion'], ['kind'], ['metadata', isGenerated ? 'generateName' : 'name']]) {
    if (stringAt(value, ...keys)) continue;
    const fault = (dig(value, ...keys) ?? '') === '' ? 'is required' : 'must be a string. Put it in quotes';
    throw invalidAt(keys, `${keys.join('.')} ${fault}.`);
  }
  if (typeof (dig(value, 'metadata', 'namespace') ?? '') !== 'string') {
    throw invalidAt(['metadata', 'namespace'], 'metadata.namespace must be a string. Put it in quotes.');
  }
  for (const field of isSecret(value) ? ['data', 'stringData'] : []) {
    const [key] = Object.entries(objectAt(value, field)).find(([, text]) => text === HIDDEN) ?? [];
    if (key !== undefined)
      throw invalidAt([field, key], `${field}.${key} is a hidden value. Type the real one.`);
  }
  return withValue(manifestOf(value), ['metadata', 'annotations', LAST_APPLIED], undefined);
}

/** The API server's rule for `generateName`: no vowels, so no words, and 63 characters at most. */
const SUFFIX_CHARACTERS = 'bcdfghjklmnpqrstvwxz2456789';
const SUFFIX_LENGTH = 5;
const LONGEST_PREFIX = 63 - SUFFIX_LENGTH;

/** An apply needs a name, so one is made from `generateName` here, as the API server would on a POST. */
export function withName(manifest: JsonObject): JsonObject {
  if (stringAt(manifest, 'metadata', 'name')) return manifest;
  const prefix = stringAt(manifest, 'metadata', 'generateName') ?? '';
  const suffix = Array.from({ length: SUFFIX_LENGTH }, () =>
    SUFFIX_CHARACTERS.charAt(Math.random() * SUFFIX_CHARACTERS.length),
  );
  return withValue(manifest, ['metadata', 'name'], prefix.slice(0, LONGEST_PREFIX) + suffix.join(''));
}
