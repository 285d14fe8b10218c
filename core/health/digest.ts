import type { ObjectRef } from '#core/api/common.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { annotationOf, groupKindOf, refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { REVISION } from '#core/object/well-known.ts';
import { holding } from '#core/readiness/conditions.ts';
import type { Diagnosis } from './diagnosis.ts';
import { diagnose } from './health.ts';

/** All that is kept of an object: a few hundred bytes, where a Pod has thousands. */
export interface Digest {
  uid: string;
  ref: ObjectRef;
  /** "apps/Deployment" */
  type: string;
  /** Milliseconds since the epoch, as is `succeededAt`. */
  createdAt: number;
  owner?: ObjectRef & { uid: string };
  diagnosis?: Diagnosis;
  /** A Pod or a Job that will not run again. */
  ended?: boolean;
  /** Of a CronJob, whose successful Jobs may have been deleted. */
  succeededAt?: number;
  /** Of a Deployment or a ReplicaSet. */
  revision?: string;
  hasEarlierRevision?: boolean;
  /** The JSON Pointer to each container of its Pod template, by name. */
  containers?: Map<string, string>;
}

const TEMPLATE = ['spec', 'template', 'spec'];

/** Where the Pod spec is, for the kinds in which an edit of it reaches new Pods. */
const TEMPLATES: Record<string, string[]> = {
  'apps/Deployment': TEMPLATE,
  'apps/StatefulSet': TEMPLATE,
  'apps/DaemonSet': TEMPLATE,
  'batch/CronJob': ['spec', 'jobTemplate', ...TEMPLATE],
};

const timeAt = (object: JsonObject, ...keys: string[]): number =>
  Date.parse(stringAt(object, ...keys) ?? '') || 0;

function containersIn(object: JsonObject, keys: string[]): Map<string, string> {
  return new Map(
    ['initContainers', 'containers'].flatMap((list) =>
      listAt(object, ...keys, list).map(
        (container, index) =>
          [stringAt(container, 'name') ?? '', ['', ...keys, list, index].join('/')] as const,
      ),
    ),
  );
}

function hasEarlierRevision(object: JsonObject): boolean {
  const revision =
    annotationOf(object, REVISION) ?? annotationOf(object, 'deprecated.daemonset.template.generation');
  return (
    Number(revision) > 1 ||
    dig(object, 'status', 'currentRevision') !== dig(object, 'status', 'updateRevision')
  );
}

export function digestOf(object: JsonObject): Digest {
  const type = groupKindOf(object);
  const digest: Digest = {
    uid: uidOf(object),
    ref: refOf(object),
    type,
    createdAt: timeAt(object, 'metadata', 'creationTimestamp'),
    owner: controllerOf(object),
    diagnosis: diagnose(object),
  };
  const deleting = dig(object, 'metadata', 'deletionTimestamp') !== undefined;
  if (type === '/Pod')
    digest.ended = !deleting && ['Failed', 'Succeeded'].includes(stringAt(object, 'status', 'phase') ?? '');
  if (type === 'batch/Job')
    digest.ended = !deleting && ['Failed', 'FailureTarget', 'Complete'].some((each) => holding(object, each));
  if (type === 'batch/CronJob') digest.succeededAt = timeAt(object, 'status', 'lastSuccessfulTime');
  if (type.startsWith('apps/')) digest.revision = annotationOf(object, REVISION);
  const template = TEMPLATES[type];
  if (template) {
    digest.containers = containersIn(object, template);
    digest.hasEarlierRevision = hasEarlierRevision(object);
  }
  return digest;
}
