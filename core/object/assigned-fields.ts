import { dig, type JsonObject, withValue } from '#core/json/value.ts';

const JOB_LABELS = ['controller-uid', 'job-name'].flatMap((key) => [key, `batch.kubernetes.io/${key}`]);

function assignedFields(object: JsonObject): string[][] {
  if (
    object.apiVersion === 'v1' &&
    object.kind === 'Service' &&
    dig(object, 'spec', 'clusterIP') !== 'None'
  ) {
    return ['clusterIP', 'clusterIPs'].map((key) => ['spec', key]);
  }
  if (
    object.apiVersion === 'batch/v1' &&
    object.kind === 'Job' &&
    dig(object, 'spec', 'manualSelector') !== true
  ) {
    const labels = JOB_LABELS.flatMap((key) => [
      ['metadata', 'labels', key],
      ['spec', 'template', 'metadata', 'labels', key],
    ]);
    return [['spec', 'selector'], ...labels];
  }
  return [];
}

/** Without what the cluster gave this one object, and would refuse on a copy of it. */
export function withoutAssigned(object: JsonObject): JsonObject {
  return assignedFields(object).reduce((rest, keys) => withValue(rest, keys, undefined), object);
}
