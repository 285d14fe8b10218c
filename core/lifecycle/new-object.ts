import { Failure } from '#core/api/failure.ts';
import { toPointer } from '#core/json/pointer.ts';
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
import { HIDDEN, isSecret } from '#core/secrets/mask.ts';

/** It describes the object that the text was copied from, and a Secret's holds its values. */
const LAST_APPLIED = ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'];

export function invalidAt(keys: string[], message: string): Failure {
  return new Failure('invalid', message, { problems: [{ pointer: toPointer(keys), message }] });
}

/** A typed or pasted manifest, ready to be created: without what a server or kubectl once wrote on it. */
export function newObjectFrom(value: Json): JsonObject {
  if (!isObject(value))
    throw invalidAt([], 'A manifest is a map with an apiVersion, a kind and a metadata.name.');
  for (const keys of [['apiVersion'], ['kind'], ['metadata', 'name']]) {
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
  return withValue(manifestOf(value), LAST_APPLIED, undefined);
}
