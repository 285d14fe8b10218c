import { type JsonObject, objectAt, omit } from '#core/json/value.ts';

const SERVER_WRITTEN_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'selfLink',
  'managedFields',
];

/** The part of an object that a person writes: no status, and no metadata that the server sets. */
export function manifestOf(object: JsonObject): JsonObject {
  const metadata = omit(objectAt(object, 'metadata'), SERVER_WRITTEN_METADATA);
  return { ...omit(object, ['status']), metadata };
}

/** A manifest with what the server wrote on `live` put back, ready to replace it. */
export function withServerState(manifest: JsonObject, live: JsonObject): JsonObject {
  const written = Object.entries(objectAt(live, 'metadata')).filter(
    ([key]) => SERVER_WRITTEN_METADATA.includes(key) && key !== 'managedFields',
  );
  return {
    ...manifest,
    metadata: { ...objectAt(manifest, 'metadata'), ...Object.fromEntries(written) },
    ...(live.status === undefined ? {} : { status: live.status }),
  };
}
