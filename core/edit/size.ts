import { Failure } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';

/** etcd takes 1.5 MiB by default. The margin is for the request around the object. */
const STORABLE_BYTES = 1.5 * 2 ** 20 - 16 * 2 ** 10;

function storedBytes(object: JsonObject): number {
  const json = stringifyJson(object);
  // The core kinds are stored as protobuf, which escapes nothing.
  const text = object.apiVersion === 'v1' ? json.replaceAll(/\\(u....|.)/g, '_') : json;
  return encodeURIComponent(text).replaceAll(/%../g, '_').length;
}

/** Past the limit a dry run passes, and the write succeeds by dropping all of managedFields. */
export function assertStorable(outcome: JsonObject, live: JsonObject): void {
  const bytes = storedBytes(outcome);
  if (bytes <= STORABLE_BYTES || bytes <= storedBytes(live)) return;
  throw new Failure(
    'too-large',
    `With this edit the object would be ${(bytes / 2 ** 20).toFixed(2)} MiB. Near 1.5 MiB the cluster ` +
      'drops the record of who owns which field, so nothing was written. Make the object smaller.',
  );
}
