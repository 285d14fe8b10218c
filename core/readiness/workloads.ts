import type { PodCounts, Readiness } from '#core/api/rollout.ts';
import { dig, type JsonObject, numberAt, stringAt } from '#core/json/value.ts';
import { groupKindOf, labelOf, refOf } from '#core/object/identity.ts';
import { conditionOf, holding } from './conditions.ts';
import { failed, progressing, ready, UNSEEN } from './verdicts.ts';

/** The value of progressDeadlineSeconds with which the controller keeps no Progressing condition. */
const NO_DEADLINE = 2 ** 31 - 1;

export const statusCount = (object: JsonObject, field: string): number =>
  numberAt(object, 'status', field) ?? 0;
const replicasOf = (object: JsonObject): number => numberAt(object, 'spec', 'replicas') ?? 1;

/** The first of these counts, each named by what its Pods are, that is below `wanted`. */
function shortfall(
  object: JsonObject,
  wanted: number,
  fields: Record<string, string>,
): Readiness | undefined {
  const short = Object.entries(fields).find(([, field]) => statusCount(object, field) < wanted);
  return short && progressing(`Pods ${short[0]}: ${statusCount(object, short[1])} of ${wanted}.`);
}

function surplus(object: JsonObject): Readiness | undefined {
  const extra = statusCount(object, 'replicas') - replicasOf(object);
  return extra > 0 ? progressing(`Old Pods still running: ${extra}.`) : undefined;
}

/** A quota or an admission rule that refuses Pods leaves no Pod to look at. */
function refusedPods(object: JsonObject): Readiness | undefined {
  const failure = holding(object, 'ReplicaFailure');
  return failure && progressing(failure.text ?? 'Its Pods cannot be created.');
}

const allReady = (wanted: number): Readiness => ready(`Pods ready: ${wanted} of ${wanted}.`);

export const isPaused = (object: JsonObject): boolean => dig(object, 'spec', 'paused') === true;

export function deployment(object: JsonObject): Readiness {
  const progress = conditionOf(object, 'Progressing');
  if (progress?.reason === 'ProgressDeadlineExceeded') return failed('Its progress deadline has passed.');
  const wanted = replicasOf(object);
  const waiting =
    shortfall(object, wanted, { created: 'replicas', updated: 'updatedReplicas' }) ??
    surplus(object) ??
    shortfall(object, wanted, { available: 'availableReplicas', ready: 'readyReplicas' });
  const paused = isPaused(object);
  if (waiting && paused) return progressing('It is paused, so nothing rolls out until it is resumed.');
  if (waiting) return refusedPods(object) ?? waiting;
  const deadline = numberAt(object, 'spec', 'progressDeadlineSeconds') ?? NO_DEADLINE;
  const complete = paused || deadline === NO_DEADLINE || progress?.reason === 'NewReplicaSetAvailable';
  return complete && holding(object, 'Available') ? allReady(wanted) : progressing('Not yet available.');
}

export const isOnDelete = (object: JsonObject): boolean =>
  stringAt(object, 'spec', 'updateStrategy', 'type') === 'OnDelete';

export const ON_DELETE = 'Its strategy is OnDelete, so each Pod changes only when it is deleted.';

export function statefulSet(object: JsonObject): Readiness {
  if (isOnDelete(object)) return ready(ON_DELETE);
  const wanted = replicasOf(object);
  const waiting =
    shortfall(object, wanted, { created: 'replicas', ready: 'readyReplicas' }) ?? surplus(object);
  if (waiting) return waiting;
  const partition = numberAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition');
  if (partition !== undefined)
    return shortfall(object, wanted - partition, { updated: 'updatedReplicas' }) ?? allReady(wanted);
  const settled =
    statusCount(object, 'currentReplicas') >= wanted &&
    stringAt(object, 'status', 'currentRevision') === stringAt(object, 'status', 'updateRevision');
  return settled ? allReady(wanted) : progressing('Some Pods are still of an earlier revision.');
}

/** A StatefulSet that starts its Pods in order waits for each to be ready, even for one that it is to replace. */
export const waitsForFailingPods = (object: JsonObject): boolean =>
  groupKindOf(object) === 'apps/StatefulSet' &&
  stringAt(object, 'spec', 'podManagementPolicy') !== 'Parallel';

/** Whether a Pod that is not ready keeps its StatefulSet's earlier template until somebody deletes it. */
export function isStranded(pod: JsonObject, workload: JsonObject): boolean {
  const ordinal =
    Number(refOf(pod).name.split('-').at(-1)) - (numberAt(workload, 'spec', 'ordinals', 'start') ?? 0);
  return (
    waitsForFailingPods(workload) &&
    labelOf(pod, 'controller-revision-hash') !== stringAt(workload, 'status', 'updateRevision') &&
    // Below the partition, a deleted Pod comes back as it was.
    ordinal >= (numberAt(workload, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0) &&
    // One that has ended is made again unasked.
    stringAt(pod, 'status', 'phase') !== 'Failed' &&
    !holding(pod, 'Ready')
  );
}

/** Whether some Pods are of an earlier template, which an edit may be going back to. */
export function hasEarlierPods(object: JsonObject): boolean {
  return groupKindOf(object) === 'apps/DaemonSet'
    ? statusCount(object, 'updatedNumberScheduled') < statusCount(object, 'currentNumberScheduled')
    : statusCount(object, 'updatedReplicas') < statusCount(object, 'replicas');
}

export function daemonSet(object: JsonObject): Readiness {
  const wanted = numberAt(object, 'status', 'desiredNumberScheduled');
  if (wanted === undefined || numberAt(object, 'status', 'observedGeneration') === undefined) return UNSEEN;
  return (
    shortfall(object, wanted, {
      scheduled: 'currentNumberScheduled',
      updated: 'updatedNumberScheduled',
      available: 'numberAvailable',
      ready: 'numberReady',
    }) ?? allReady(wanted)
  );
}

export function replicaSet(object: JsonObject): Readiness {
  const wanted = replicasOf(object);
  const fields = { created: 'fullyLabeledReplicas', available: 'availableReplicas', ready: 'readyReplicas' };
  return refusedPods(object) ?? shortfall(object, wanted, fields) ?? surplus(object) ?? allReady(wanted);
}

/** For the kinds that replace their Pods. `available` counts old Pods too. */
export function podCountsOf(object: JsonObject): PodCounts | undefined {
  const counts = (wanted: number, updated: string, available: string): PodCounts => ({
    wanted,
    updated: statusCount(object, updated),
    available: statusCount(object, available),
  });
  switch (groupKindOf(object)) {
    case 'apps/Deployment':
    case 'apps/StatefulSet':
      return counts(replicasOf(object), 'updatedReplicas', 'availableReplicas');
    case 'apps/DaemonSet':
      return counts(
        statusCount(object, 'desiredNumberScheduled'),
        'updatedNumberScheduled',
        'numberAvailable',
      );
    default:
      return undefined;
  }
}
