import { type JsonObject, listAt, objectAt, stringAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';

/** A Job's name goes into a label of its Pods. */
const LONGEST_NAME = 63;

/** A new name at each call. */
export function jobName(cronJob: string): string {
  const ending = `-manual-${Math.random().toString(36).slice(2, 7).padEnd(5, '0')}`;
  return cronJob.slice(0, LONGEST_NAME - ending.length).replace(/\.$/, '') + ending;
}

/** The Job that `kubectl create job --from` makes. */
export function jobFrom(cronJob: JsonObject, name: string): JsonObject {
  const { apiVersion, kind, namespace = '', name: owner } = refOf(cronJob);
  const template = objectAt(cronJob, 'spec', 'jobTemplate');
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: {
      name,
      namespace,
      labels: objectAt(template, 'metadata', 'labels'),
      annotations: {
        'cronjob.kubernetes.io/instantiate': 'manual',
        ...objectAt(template, 'metadata', 'annotations'),
      },
      ownerReferences: [{ apiVersion, kind, name: owner, uid: uidOf(cronJob), controller: true }],
    },
    spec: objectAt(template, 'spec'),
  };
}

/** What the CronJob's own rules would have held back, and do not for a Job that is made by hand. */
export function runCautions(cronJob: JsonObject, unfinished: string[]): string[] {
  const policy = stringAt(cronJob, 'spec', 'concurrencyPolicy') ?? 'Allow';
  const unheeded = policy === 'Allow' ? '' : `, although the concurrencyPolicy is ${policy}`;
  return [
    objectAt(cronJob, 'spec').suspend === true && 'The CronJob is suspended. This Job runs all the same.',
    unfinished.length > 0 && `This Job runs beside the unfinished ${listOf(unfinished)}${unheeded}.`,
  ].filter((caution) => caution !== false);
}

export const isFinished = (job: JsonObject): boolean =>
  listAt(job, 'status', 'conditions').some(
    (condition) =>
      ['Complete', 'Failed'].includes(stringAt(condition, 'type') ?? '') &&
      stringAt(condition, 'status') === 'True',
  );
