import type { ConditionLine, Fact } from '#core/api/summary.ts';
import { fieldsPath, keySegment } from '#core/fields/path.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { groupKindOf, nameOf, refOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { podSpecKeys } from './containers.ts';

const REPLICAS = { Replicas: 'spec.replicas', Ready: 'status.readyReplicas' };

/** The fields that say most about each kind, by their labels. One that is not set is left out. */
const FIELDS: Record<string, Record<string, string>> = {
  '/Pod': { IP: 'status.podIP', 'QoS class': 'status.qosClass', 'Restart policy': 'spec.restartPolicy' },
  'apps/Deployment': { ...REPLICAS, 'Up to date': 'status.updatedReplicas', Strategy: 'spec.strategy.type' },
  'apps/StatefulSet': {
    ...REPLICAS,
    'Up to date': 'status.updatedReplicas',
    Strategy: 'spec.updateStrategy.type',
  },
  'apps/DaemonSet': {
    Nodes: 'status.desiredNumberScheduled',
    Ready: 'status.numberReady',
    'Up to date': 'status.updatedNumberScheduled',
    Strategy: 'spec.updateStrategy.type',
  },
  'apps/ReplicaSet': REPLICAS,
  'batch/Job': {
    Completions: 'spec.completions',
    Succeeded: 'status.succeeded',
    Failed: 'status.failed',
    'Retries allowed': 'spec.backoffLimit',
  },
  'batch/CronJob': {
    Schedule: 'spec.schedule',
    'Time zone': 'spec.timeZone',
    Concurrency: 'spec.concurrencyPolicy',
    'Last run': 'status.lastScheduleTime',
    'Last success': 'status.lastSuccessfulTime',
  },
};

const COUNT = /^status\.(\w+Replicas|updatedNumberScheduled|succeeded|failed)$/;

export function factsOf(object: JsonObject): Fact[] {
  function factAt(label: string, keys: string[]): Fact[] {
    // A status leaves out a count of zero.
    const value = dig(object, ...keys) ?? (COUNT.test(keys.join('.')) ? 0 : undefined);
    const isScalar = typeof value === 'string' || typeof value === 'number';
    return isScalar ? [{ label, value: String(value), path: fieldsPath(...keys) }] : [];
  }
  const naming = (label: string, field: string, kind: string, namespace?: string): Fact[] =>
    factAt(label, [...podSpecKeys(object), field]).map((fact) =>
      Object.assign(fact, { object: { apiVersion: 'v1', kind, namespace, name: fact.value } }),
    );
  return [
    ...controllerFact(object),
    ...naming('Node', 'nodeName', 'Node'),
    ...Object.entries(FIELDS[groupKindOf(object)] ?? {}).flatMap(([label, at]) =>
      factAt(label, at.split('.')),
    ),
    ...naming('Service account', 'serviceAccountName', 'ServiceAccount', refOf(object).namespace),
  ];
}

function controllerFact(object: JsonObject): Fact[] {
  const controller = controllerOf(object);
  if (!controller) return [];
  const { uid: _uid, ...ref } = controller;
  const path = fieldsPath('metadata', 'ownerReferences');
  return [{ label: 'Controlled by', value: nameOf(ref), path, object: ref }];
}

export function conditionLines(object: JsonObject): ConditionLine[] {
  return listAt(object, 'status', 'conditions').map((condition) => {
    const type = stringAt(condition, 'type') ?? '';
    return {
      type,
      status: stringAt(condition, 'status') ?? '',
      path: [...fieldsPath('status', 'conditions'), keySegment({ type })],
      reason: stringAt(condition, 'reason'),
      message: stringAt(condition, 'message'),
      since: stringAt(condition, 'lastTransitionTime'),
    };
  });
}
