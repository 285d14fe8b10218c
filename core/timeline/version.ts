import { type JsonObject, listAt, objectAt, omit, isObject, withValue } from '#core/json/value.ts';
import { HIDDEN, isSecret } from '#core/secrets/mask.ts';
import { CHURN_ANNOTATIONS } from './churn.ts';

/**
 * What is compared of an object: no status and no churn. Labels, annotations and a Secret's data are always
 * there, so that the last key to go is a change of its own, and not of the whole map.
 */
export function comparedPartOf(object: JsonObject): JsonObject {
  const metadata = objectAt(object, 'metadata');
  const managedFields = listAt(metadata, 'managedFields')
    .filter(isObject)
    .map((entry) => ({ ...entry, fieldsV1: omit(objectAt(entry, 'fieldsV1'), ['f:status']) }))
    .filter(({ fieldsV1 }) => Object.keys(fieldsV1).length > 0);
  return {
    ...omit(object, ['status']),
    ...(isSecret(object) && { data: objectAt(object, 'data') }),
    metadata: {
      ...omit(metadata, ['resourceVersion', 'generation']),
      labels: objectAt(metadata, 'labels'),
      annotations: omit(objectAt(metadata, 'annotations'), CHURN_ANNOTATIONS),
      managedFields,
    },
  };
}

/** Tools put a hash of a Secret's data into labels and annotations, and no search would know one. */
const MAPS_OF_A_SECRET = [['data'], ['metadata', 'labels'], ['metadata', 'annotations']];

/** A Secret as it may be stored. */
export function keysOnly(secret: JsonObject): JsonObject {
  return MAPS_OF_A_SECRET.reduce((object, map) => {
    const hidden = Object.keys(objectAt(object, ...map)).map((key) => [key, HIDDEN] as const);
    return withValue(object, map, Object.fromEntries(hidden));
  }, secret);
}
