import { pointerWithin } from '#core/json/pointer.ts';
import { dig, type JsonObject, numberAt, stringAt } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';
import { REVISION } from '#core/object/well-known.ts';
import type { Controller } from '#core/reconcilers/owner-reference.ts';
import type { Tool } from '#core/reconcilers/tool.ts';

const hasEnded = (pod: JsonObject): boolean =>
  ['Succeeded', 'Failed'].includes(stringAt(pod, 'status', 'phase') ?? '');

/** A child that loses its labels or its owner may be replaced. Nothing else of it is looked at again. */
const createsOnly: Controller['resets'] = (pointer) =>
  ['/metadata/labels', '/metadata/ownerReferences'].some((field) => pointerWithin(pointer, field))
    ? undefined
    : false;

const keepsPods: Omit<Controller, 'groupKind'> = {
  child: 'Pod',
  resets: createsOnly,
  replaces: (pod) => (hasEnded(pod) ? undefined : true),
};

/** The controllers that are built in. */
export const kubernetes: Tool = {
  marks: [
    REVISION,
    'deprecated.daemonset.template.generation',
    'pod-template-hash',
    'controller-revision-hash',
    'kubernetes.io/metadata.name',
  ],
  controllers: [
    {
      groupKind: 'apps/Deployment',
      child: 'ReplicaSet',
      resets: (pointer) => pointer === '/spec/replicas' || undefined,
      replaces: (replicaSet, deployment) =>
        dig(deployment, 'spec', 'paused') === true
          ? undefined
          : annotationOf(replicaSet, REVISION) === annotationOf(deployment, REVISION),
    },
    { groupKind: 'apps/ReplicaSet', ...keepsPods },
    { groupKind: 'apps/StatefulSet', ...keepsPods },
    { groupKind: 'apps/DaemonSet', ...keepsPods },
    { groupKind: '/ReplicationController', ...keepsPods },
    { groupKind: 'batch/CronJob', child: 'Job', resets: createsOnly, replaces: () => false },
    {
      groupKind: 'batch/Job',
      ...keepsPods,
      // A deleted Pod counts as a failed one.
      replaces: (pod, job) => {
        const retries =
          (numberAt(job, 'spec', 'backoffLimit') ?? 0) - (numberAt(job, 'status', 'failed') ?? 0);
        return (!hasEnded(pod) && retries > 0 && dig(job, 'spec', 'suspend') !== true) || undefined;
      },
    },
  ],
  rollingKinds: ['apps/Deployment', 'apps/StatefulSet', 'apps/DaemonSet'],
  switches: [
    {
      id: 'deployment',
      kind: 'stop',
      kinds: { apps: ['Deployment'] },
      field: '/spec/paused',
      value: true,
      protectsNothing: true,
      part: 'rollout',
      byNameOnly: true,
      confirmedBy: { condition: 'Progressing', status: 'Unknown', reason: 'DeploymentPaused' },
      effect: 'Rollouts wait. This protects no edit.',
    },
    {
      id: 'cronjob',
      kind: 'stop',
      kinds: { batch: ['CronJob'] },
      field: '/spec/suspend',
      value: true,
      protectsNothing: true,
      effect: 'No new Job starts. Running ones carry on.',
    },
    {
      id: 'job',
      kind: 'stop',
      kinds: { batch: ['Job'] },
      field: '/spec/suspend',
      value: true,
      protectsNothing: true,
      confirmedBy: { condition: 'Suspended' },
      effect: 'The Job runs no Pods.',
      harm: 'Suspending a Job deletes its running Pods.',
    },
  ],
};
