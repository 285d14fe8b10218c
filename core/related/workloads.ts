import type { KindRef } from '#core/api/common.ts';
import { valueAtSteps } from '#core/json/pointer.ts';
import { type JsonObject, listAt, member, numberAt, objectAt, stringAt } from '#core/json/value.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';

function kindsIn<Name extends string>(apiVersion: string, ...names: Name[]): Record<Name, KindRef> {
  return Object.fromEntries(names.map((kind): [Name, KindRef] => [kind, { apiVersion, kind }])) as Record<
    Name,
    KindRef
  >;
}

export const KINDS = {
  ...kindsIn('apps/v1', 'Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'),
  ...kindsIn('batch/v1', 'CronJob', 'Job'),
  ...kindsIn('v1', 'Pod', 'Service', 'ConfigMap', 'Secret', 'PersistentVolumeClaim', 'ServiceAccount'),
  ...kindsIn('networking.k8s.io/v1', 'Ingress'),
};

const { Deployment, StatefulSet, DaemonSet, ReplicaSet, CronJob, Job, Pod } = KINDS;

export const POD_KINDS = [Deployment, StatefulSet, DaemonSet, CronJob, Job, ReplicaSet, Pod];

/** What Kubernetes' own controllers make. */
export const CHILD_KINDS: Record<string, KindRef> = {
  'apps/Deployment': ReplicaSet,
  'apps/ReplicaSet': Pod,
  'apps/StatefulSet': Pod,
  'apps/DaemonSet': Pod,
  'batch/CronJob': Job,
  'batch/Job': Pod,
};

/** Of a kind that a workload makes from its template, so that the workload is the one to name. */
export const isStamped = (object: JsonObject): boolean =>
  Object.values(CHILD_KINDS).some((kind) => groupKindOf(kind) === groupKindOf(object));

/** It has finished, or is scaled to zero. */
export function isIdle(object: JsonObject): boolean {
  switch (groupKindOf(object)) {
    case '/Pod':
      return ['Succeeded', 'Failed'].includes(stringAt(object, 'status', 'phase') ?? '');
    case 'batch/Job':
      return listAt(object, 'status', 'conditions').some(
        (each) =>
          ['Complete', 'Failed'].includes(stringAt(each, 'type') ?? '') &&
          stringAt(each, 'status') === 'True',
      );
    default:
      return numberAt(object, 'spec', 'replicas') === 0 && !numberAt(object, 'status', 'replicas');
  }
}

/** Empty for a Service whose endpoints are kept by hand, and for any other kind. */
export const selectorOf = (service: JsonObject): JsonObject =>
  groupKindOf(service) === '/Service' && stringAt(service, 'spec', 'type') !== 'ExternalName'
    ? objectAt(service, 'spec', 'selector')
    : {};

/** Those of these ports that a Service does not have. An ExternalName need declare none. */
export function portsLackedBy(service: JsonObject, wanted: (number | string)[]): string[] {
  if (groupKindOf(service) !== '/Service' || stringAt(service, 'spec', 'type') === 'ExternalName') return [];
  const had = listAt(service, 'spec', 'ports').flatMap((each) => [
    numberAt(each, 'port'),
    stringAt(each, 'name'),
  ]);
  return [...new Set(wanted)].filter((port) => !had.includes(port)).map(String);
}

/** Whether a Service selects this Pod, or the Pods that this template makes. */
export function selects(service: JsonObject, object: JsonObject): boolean {
  const wanted = Object.entries(selectorOf(service));
  return (
    wanted.length > 0 &&
    podSpecsIn(object).some((steps) => {
      const labels = objectAt(valueAtSteps(object, steps.slice(0, -1)), 'metadata', 'labels');
      return wanted.every(([key, value]) => member(labels, key) === value);
    })
  );
}
